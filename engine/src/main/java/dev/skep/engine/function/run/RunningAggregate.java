package dev.skep.engine.function.run;

import dev.skep.engine.function.call.Boundary;
import dev.skep.engine.function.call.JavaAggregate;
import dev.skep.engine.function.call.JavaAggregate.Instance;
import dev.skep.engine.function.call.Partials;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.AggregateFunction.Arguments;
import dev.skep.engine.value.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over frames that all begin at their partition's first row. One buffer takes each row
 * once and is asked for a result many times. Hive's contract does not promise that a buffer
 * outlives its result, so every result is asked for twice, and some are compared with those of
 * witnesses: buffers that took the same rows and are asked only once. Call it only inside {@link
 * #batch}.
 */
public final class RunningAggregate {
  /** Each witness waits for this many times the rows of the one before it. */
  private static final int SPACING = 8;

  private final Boundary boundary;
  private final Instance instance;
  private final Partials packer;
  private final Deque<Object> witnesses = new ArrayDeque<>();
  private Object buffer;
  private long size;
  private long added;
  private long nextCheck;
  private int results;
  private boolean reliable = true;
  private long calls;

  public static boolean takes(AggregateFunction function) {
    return !((JavaAggregate) function).endsBufferWithResult();
  }

  /**
   * @param inputs the call's arguments, on whichever row is current
   */
  public static RunningAggregate of(AggregateFunction function, Arguments call, Value[] inputs) {
    JavaAggregate aggregate = (JavaAggregate) function;
    Boundary boundary = aggregate.origin.boundary().inNewTask();
    return boundary.call(
        () ->
            new RunningAggregate(
                boundary, aggregate.instantiate(call, Mode.COMPLETE, inputs, true)));
  }

  private RunningAggregate(Boundary boundary, Instance instance) {
    this.boundary = boundary;
    this.instance = instance;
    packer = new Partials(instance.inspector());
    buffer = newBuffer();
  }

  public void batch(Boundary.Action code) {
    boundary.run(code);
    boundary.count(calls, 0);
    calls = 0;
  }

  /** False once a result may be wrong. Then all results must be dropped. */
  public boolean isReliable() {
    return reliable;
  }

  /**
   * @param oneFrame whether only the last row's result will be asked for
   */
  public void startPartition(long rows, boolean oneFrame) {
    buffer = newBuffer();
    size = rows;
    added = 0;
    nextCheck = 2;
    results = 0;
    witnesses.clear();
    for (long at = nextCheck; !oneFrame && at / SPACING < rows; at *= SPACING) {
      witnesses.add(newBuffer());
    }
  }

  /** Adds the current row. */
  public void add() {
    calls++;
    added++;
    try {
      instance.add(buffer);
      for (Object witness : witnesses) {
        instance.add(witness);
      }
    } catch (Throwable thrown) {
      distrust(thrown);
    }
  }

  /** The result for the rows so far, in an object that the next one may reuse. */
  public @Nullable Object result() {
    try {
      if (results == 0 && added == size) {
        return instance.result(buffer);
      }
      Object first = packer.pack(instance.result(buffer));
      results++;
      if (added >= nextCheck || added == size) {
        nextCheck *= SPACING;
        reliable &= Objects.deepEquals(first, packer.pack(instance.result(witnesses.remove())));
      }
      Object second = instance.result(buffer);
      reliable &= Objects.deepEquals(first, packer.pack(second));
      return second;
    } catch (Throwable thrown) {
      distrust(thrown);
      return null;
    }
  }

  public ObjectInspector resultInspector() {
    return instance.inspector();
  }

  /** After a result, the failure may be that of a spent buffer. If it is not, it will recur. */
  private void distrust(Throwable thrown) {
    if (results == 0) {
      throw boundary.failure(thrown);
    }
    reliable = false;
  }

  private Object newBuffer() {
    try {
      return instance.newBuffer();
    } catch (Throwable thrown) {
      throw boundary.failure(thrown);
    }
  }
}
