package dev.skep.engine.function.run;

import dev.skep.engine.function.call.Boundary;
import dev.skep.engine.function.call.JavaAggregate;
import dev.skep.engine.function.call.JavaAggregate.Instance;
import dev.skep.engine.function.call.Partials;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.AggregateFunction.Arguments;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.engine.value.Values.Held;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate at one call site, for one thread at a time. A group is reduced to immutable
 * <em>pieces</em>, which any aggregator of the same site can finish. A piece is a partial result,
 * or a row where the function runs in Hive's COMPLETE mode. Call it only inside {@link #batch}.
 */
public final class Aggregator {
  private final Boundary boundary;
  private final Value[] inputs;
  private final Held[] replayed;
  private final @Nullable Partials partials;
  private final Instance first;
  private final Instance last;
  private final Loop loop;
  private long calls;
  private long nulls;

  /** Adds consecutive rows, each to the buffer at its position. */
  interface Loop {
    void add(Object[] buffers, Row row, int from) throws Throwable;
  }

  /**
   * @param inputs the call's arguments, on whichever row is current
   */
  public static Aggregator of(AggregateFunction function, Arguments call, Value[] inputs) {
    JavaAggregate aggregate = (JavaAggregate) function;
    Boundary boundary = aggregate.origin.boundary().inNewTask();
    return boundary.call(() -> new Aggregator(boundary, aggregate, call, inputs));
  }

  private Aggregator(Boundary boundary, JavaAggregate function, Arguments call, Value[] inputs)
      throws Exception {
    this.boundary = boundary;
    this.inputs = inputs;
    this.replayed = Values.placeholders(call.values());
    if (function.runsComplete(call)) {
      first = function.instantiate(call, Mode.COMPLETE, replayed, true);
      partials = null;
      last = first;
    } else {
      first = function.instantiate(call, Mode.PARTIAL1, inputs, true);
      partials = new Partials(first.inspector());
      last = function.instantiate(call, Mode.FINAL, new Value[] {partials.current()}, true);
    }
    loop = Specialized.create(Loop.class, Adding.class, inputs, first);
  }

  public void batch(Boundary.Action code) {
    try {
      boundary.run(code);
    } finally {
      boundary.count(calls, nulls);
      calls = 0;
      nulls = 0;
    }
  }

  /** Whether rows must be kept as pieces instead of being added to buffers. */
  public boolean keepsRows() {
    return partials == null;
  }

  /** The current row as a piece. */
  public Object rowPiece() {
    @Nullable Object[] row = new Object[inputs.length];
    for (int i = 0; i < row.length; i++) {
      row[i] = Values.copy(inputs[i].get(), inputs[i].inspector());
    }
    return row;
  }

  /** An empty buffer, which only this aggregator may use. */
  public Object newBuffer() {
    try {
      return first.newBuffer();
    } catch (Throwable thrown) {
      throw boundary.failure(thrown);
    }
  }

  /** Adds consecutive rows, each to the buffer at its position. */
  public void add(Object[] buffers, Row row, int from) {
    calls += buffers.length;
    try {
      loop.add(buffers, row, from);
    } catch (Throwable thrown) {
      throw boundary.failure(thrown);
    }
  }

  /** What the buffer holds, as a piece. */
  public Object partialPiece(Object buffer) {
    try {
      return Objects.requireNonNull(partials).pack(first.result(buffer));
    } catch (Throwable thrown) {
      throw boundary.failure(thrown);
    }
  }

  /** A group's result, in an object that the next group may reuse. */
  public @Nullable Object finish(List<Object> pieces) {
    try {
      Object buffer = last.newBuffer();
      if (partials == null) {
        for (Object piece : pieces) {
          @Nullable Object[] row = (Object[]) piece;
          for (int i = 0; i < row.length; i++) {
            replayed[i].set(row[i]);
          }
          calls++;
          first.add(buffer);
        }
      } else {
        // With no rows at all, Hive still merges the partial result of an empty buffer.
        for (Object piece : pieces.isEmpty() ? List.of(partialPiece(newBuffer())) : pieces) {
          partials.unpack(piece);
          last.add(buffer);
        }
      }
      Object result = last.result(buffer);
      if (result == null) {
        nulls++;
      }
      return result;
    } catch (Throwable thrown) {
      throw boundary.failure(thrown);
    }
  }

  public ObjectInspector resultInspector() {
    return last.inspector();
  }

  static final class Adding implements Loop {
    private final Instance function;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads that feed it.
    private boolean fetched;

    Adding(Instance function) {
      this.function = function;
    }

    @Override
    public void add(Object[] buffers, Row row, int from) throws Throwable {
      // Reading each buffer's class fetches them all from memory at once, not one per call.
      for (Object buffer : buffers) {
        fetched ^= buffer.getClass() == Object.class;
      }
      for (int i = 0; i < buffers.length; i++) {
        row.moveTo(from + i);
        function.add(buffers[i]);
      }
    }
  }
}
