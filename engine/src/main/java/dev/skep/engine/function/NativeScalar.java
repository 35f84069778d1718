package dev.skep.engine.function;

import dev.skep.engine.StatementContext;
import dev.skep.engine.cpp.EntryPoints;
import dev.skep.engine.cpp.ScalarCall;
import dev.skep.protocol.function.Overload;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** Adapts one signature of a native scalar function. */
final class NativeScalar extends JavaScalar {
  private final EntryPoints entries;
  private final StatementContext context;

  NativeScalar(Origin origin, EntryPoints entries, StatementContext context) {
    super(origin, entries);
    this.entries = entries;
    this.context = context;
  }

  @Override
  Instance instantiate(Value[] arguments, boolean running) throws Exception {
    Overload overload = entries.overload();
    ScalarCall call =
        new ScalarCall(name(), entries, Overloads.nativeArguments(overload, arguments), context);
    if (running) {
      origin.closeLater(call::close);
      call.prepare();
    }
    return new Bound(call, Values.writableInspector(entries.resultType()));
  }

  private record Bound(ScalarCall call, ObjectInspector inspector) implements Instance {
    @Override
    public @Nullable Object evaluate() {
      return call.evaluate();
    }
  }
}
