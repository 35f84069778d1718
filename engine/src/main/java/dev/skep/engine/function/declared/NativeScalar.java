package dev.skep.engine.function.declared;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.cpp.EntryPoints;
import dev.skep.engine.cpp.ScalarCall;
import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.protocol.function.Overload;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** Adapts one signature of a native scalar function. */
public final class NativeScalar extends JavaScalar {
  private final EntryPoints entries;
  private final StatementContext context;

  public NativeScalar(Origin origin, EntryPoints entries, StatementContext context) {
    super(origin, entries);
    this.entries = entries;
    this.context = context;
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) throws Exception {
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
