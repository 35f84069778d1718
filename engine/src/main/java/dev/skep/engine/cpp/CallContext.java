package dev.skep.engine.cpp;

import dev.skep.engine.context.ForeignFailure;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.value.Memory;
import dev.skep.protocol.function.Overload.Clause;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** The worker's side of a {@code FunctionContext}, with the structs of the call's arguments. */
final class CallContext {
  // The offsets of the header's fields.
  private static final int FAILED = 0;
  private static final int WARNING_COUNT = 4;
  private static final int RESULTS = 8;
  private static final int ALLOCATIONS = 16;
  private static final int TYPES = 24;
  private static final int CONSTANTS = 32;
  private static final int USER = 40;
  private static final int QUERY_ID = 48;
  private static final int ARGUMENT_COUNT = 80;
  private static final int ERROR = 84;
  private static final int MESSAGE_BYTES = 1024;
  private static final int WARNINGS = ERROR + MESSAGE_BYTES;
  private static final int MOST_WARNINGS = 10;
  private static final int TYPE_BYTES = 16;
  private static final int FRAGMENT_LOCAL = 0;
  private static final int THREAD_LOCAL = 1;

  private final Arena arena = Arena.ofAuto();
  private final long address = allocate(WARNINGS + MOST_WARNINGS * MESSAGE_BYTES + Long.BYTES);
  private final EntryPoints entries;
  private final Argument[] arguments;
  private final ValWriter[] writers;
  private final Consumer<String> warnings;
  private int warned;
  private int preparedScopes;
  private long preparedResults;

  CallContext(
      String name, EntryPoints entries, List<Argument> arguments, StatementContext statement) {
    this.entries = entries;
    this.arguments = arguments.toArray(Argument[]::new);
    this.writers = new ValWriter[arguments.size()];
    this.warnings = message -> statement.warn("Function " + name + ": " + message);
    Memory.putLong(address + USER, arena.allocateFrom(statement.session().user()).address());
    Memory.putLong(address + QUERY_ID, statement.startTime().toEpochMilli());
    Memory.putLong(address + QUERY_ID + Long.BYTES, System.identityHashCode(statement));
    Memory.putInt(address + ARGUMENT_COUNT, writers.length);
    describeTypes();
    placeArguments();
  }

  long address() {
    return address;
  }

  long argumentAddress(int index) {
    return writers[index].address();
  }

  /** Zeroed memory that lasts as long as this object. */
  long allocate(long bytes) {
    return arena.allocate(bytes, Val.ALIGNMENT).address();
  }

  ValWriter writer(TypeInfo type, long struct) {
    return new ValWriter(type, struct, arena);
  }

  Downcall downcall(Clause clause, @Nullable Val returned, long... words) {
    return new Downcall(entries.address(clause), returned, arena, words);
  }

  /** Each context is a fragment of its own, with one thread. */
  void prepare() {
    for (int scope = FRAGMENT_LOCAL; scope <= THREAD_LOCAL; scope++) {
      preparedScopes++;
      callIfGiven(Clause.PREPARE_FN, scope);
      check();
    }
    preparedResults = takeResults();
  }

  void writeArguments() {
    for (int i = 0; i < writers.length; i++) {
      if (!arguments[i].isConstant()) {
        writers[i].write(arguments[i].value().get());
      }
    }
  }

  /** Passes on the warnings and the error of the last call. */
  void check() {
    while (warned < Math.min(Memory.getInt(address + WARNING_COUNT), MOST_WARNINGS)) {
      warnings.accept(Memory.getString(address + WARNINGS + (long) warned++ * MESSAGE_BYTES));
    }
    if (Memory.getInt(address + FAILED) != 0) {
      Memory.putInt(address + FAILED, 0);
      throw new ForeignFailure(Memory.getString(address + ERROR));
    }
  }

  /** The list of blocks that StringVals have taken since the last time, for {@link #free}. */
  long takeResults() {
    return take(RESULTS);
  }

  static void free(long blocks) {
    for (long block = blocks; block != 0; ) {
      long next = Memory.getLong(block);
      CRuntime.free(block);
      block = next;
    }
  }

  void close() {
    while (preparedScopes > 0) {
      callIfGiven(Clause.CLOSE_FN, --preparedScopes);
    }
    free(preparedResults);
    free(take(RESULTS));
    free(take(ALLOCATIONS));
    check();
  }

  private void callIfGiven(Clause clause, int scope) {
    if (entries.has(clause)) {
      downcall(clause, null, address, scope).call();
    }
  }

  private long take(int list) {
    long blocks = Memory.getLong(address + list);
    Memory.putLong(address + list, 0);
    return blocks;
  }

  /** Variable arguments come last and have one type, so they form an array. */
  private void placeArguments() {
    long constants = allocate((long) writers.length * Long.BYTES);
    Memory.putLong(address + CONSTANTS, constants);
    int declared = entries.overload().parameters().size();
    long struct = allocate((long) writers.length * Val.MOST_BYTES);
    for (int i = 0; i < writers.length; i++) {
      TypeInfo type = arguments[i].type();
      writers[i] = writer(type, struct);
      if (arguments[i].isConstant()) {
        writers[i].write(arguments[i].value().get());
        Memory.putLong(constants + (long) i * Long.BYTES, struct);
      }
      struct += i < declared - 1 ? Val.MOST_BYTES : Val.of(type).layout().byteSize();
    }
  }

  private void describeTypes() {
    long types = allocate((2L + arguments.length) * TYPE_BYTES);
    Memory.putLong(address + TYPES, types);
    describe(entries.resultType(), types);
    if (entries.overload().aggregates()) {
      describe(entries.stateType(), types + TYPE_BYTES);
    }
    for (int i = 0; i < arguments.length; i++) {
      describe(arguments[i].type(), types + (2L + i) * TYPE_BYTES);
    }
  }

  private static void describe(TypeInfo type, long target) {
    Memory.putInt(target, Val.of(type).typeCode());
    if (type instanceof DecimalTypeInfo decimal) {
      Memory.putInt(target + 4, decimal.precision());
      Memory.putInt(target + 8, decimal.scale());
    } else if (type instanceof CharTypeInfo buffer) {
      Memory.putInt(target + 12, buffer.getLength());
    }
  }
}
