package dev.skep.engine.cpp;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.value.Memory;
import dev.skep.protocol.function.Overload.Clause;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.jspecify.annotations.Nullable;

/** Calls the steps of a native aggregate. A group's state is known by its struct's address. */
public final class AggregateCall extends NativeCall {
  private static final int STATES_PER_PAGE = 256;

  private final Val stateVal;
  private final int bufferBytes;
  private final Downcall init;
  private final Downcall update;
  private final Downcall merge;
  private final @Nullable Downcall serialize;
  private final @Nullable Downcall finalize;
  private final ValWriter source;
  private final ValReader stateReader;
  private final ValReader resultReader;

  /** The result memory that states point into, by state. */
  private final Map<Long, Long> keptResults = new HashMap<>();

  /** The head of a list that runs through the unused states. */
  private long unused;

  public AggregateCall(
      String name, EntryPoints entries, List<Argument> arguments, StatementContext statement)
      throws ReflectiveOperationException {
    super(name, entries, arguments, statement);
    stateVal = Val.of(entries.stateType());
    bufferBytes = entries.stateType() instanceof CharTypeInfo buffer ? buffer.getLength() : 0;
    stateReader = new ValReader(entries.stateType());
    resultReader = new ValReader(entries.resultType());
    source = context.writer(entries.stateType(), context.allocate(Val.MOST_BYTES));
    long[] words = new long[arguments.size() + 2];
    words[0] = context.address();
    for (int i = 0; i < arguments.size(); i++) {
      words[i + 1] = context.argumentAddress(i);
    }
    init = context.downcall(Clause.INIT_FN, null, context.address(), 0);
    update = context.downcall(Clause.UPDATE_FN, null, words);
    merge = context.downcall(Clause.MERGE_FN, null, context.address(), source.address(), 0);
    serialize = lastStep(entries, Clause.SERIALIZE_FN, stateVal);
    finalize = lastStep(entries, Clause.FINALIZE_FN, Val.of(entries.resultType()));
  }

  public long newState() {
    if (unused == 0) {
      long size = Val.MOST_BYTES + (long) Math.ceilDiv(bufferBytes, Val.ALIGNMENT) * Val.ALIGNMENT;
      long page = context.allocate(size * STATES_PER_PAGE);
      for (int i = STATES_PER_PAGE - 1; i >= 0; i--) {
        release(page + i * size);
      }
    }
    long state = unused;
    unused = Memory.getLong(state);
    for (int i = 0; i < Val.MOST_BYTES + bufferBytes; i += Long.BYTES) {
      Memory.putLong(state + i, 0);
    }
    if (stateVal == Val.BUFFER) {
      Memory.putInt(state + Val.LENGTH, bufferBytes);
      Memory.putLong(state + Val.POINTER, state + Val.MOST_BYTES);
    }
    change(init, state);
    return state;
  }

  /** Adds the current row. */
  public void update(long state) {
    context.writeArguments();
    change(update, state);
  }

  /** Adds what {@link #serialize} gave. */
  public void merge(byte[] partial, long state) {
    source.restore(partial);
    change(merge, state);
  }

  /** Ends a state, and gives what it held. */
  public byte[] serialize(long state) {
    long struct = serialize == null ? state : serialize.call(state);
    context.check();
    byte[] partial = stateReader.snapshot(struct);
    end(state);
    return partial;
  }

  /** Ends a state, and gives its result as a standard writable. */
  public @Nullable Object finish(long state) {
    long struct = finalize == null ? state : finalize.call(state);
    context.check();
    Object result = resultReader.read(struct);
    end(state);
    return result;
  }

  @Override
  public void close() {
    keptResults.values().forEach(CallContext::free);
    keptResults.clear();
    super.close();
  }

  private @Nullable Downcall lastStep(EntryPoints entries, Clause clause, Val returned) {
    return entries.has(clause) ? context.downcall(clause, returned, context.address(), 0) : null;
  }

  /** Older aggregates hold their state in result memory, so that lives until it is replaced. */
  private void change(Downcall step, long state) {
    long before = Memory.getLong(state + Val.POINTER);
    step.call(state);
    context.check();
    long results = context.takeResults();
    if (results != 0 && stateVal == Val.STRING && Memory.getLong(state + Val.POINTER) != before) {
      Long replaced = keptResults.put(state, results);
      results = replaced == null ? 0 : replaced;
    }
    CallContext.free(results);
  }

  private void end(long state) {
    CallContext.free(context.takeResults());
    if (!keptResults.isEmpty() && keptResults.remove(state) instanceof Long kept) {
      CallContext.free(kept);
    }
    release(state);
  }

  private void release(long state) {
    Memory.putLong(state, unused);
    unused = state;
  }
}
