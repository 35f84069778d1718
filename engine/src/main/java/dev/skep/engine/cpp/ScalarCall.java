package dev.skep.engine.cpp;

import dev.skep.engine.context.StatementContext;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Overload.Clause;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Calls a native scalar function. */
public final class ScalarCall extends NativeCall {
  private final Downcall function;
  private final ValReader result;

  public ScalarCall(
      String name, EntryPoints entries, List<Argument> arguments, StatementContext statement)
      throws ReflectiveOperationException {
    super(name, entries, arguments, statement);
    Overload overload = entries.overload();
    int declared = overload.parameters().size();
    LongStream.Builder words = LongStream.builder().add(context.address());
    for (int i = 0; i < declared; i++) {
      if (overload.variadic() && i == declared - 1) {
        words.add(arguments.size() - i);
      }
      words.add(context.argumentAddress(i));
    }
    function =
        context.downcall(Clause.SYMBOL, Val.of(entries.resultType()), words.build().toArray());
    result = new ValReader(entries.resultType());
  }

  /** The result for the current row, as a standard writable. */
  public @Nullable Object evaluate() {
    context.writeArguments();
    long struct = function.call();
    context.check();
    Object value = result.read(struct);
    CallContext.free(context.takeResults());
    return value;
  }
}
