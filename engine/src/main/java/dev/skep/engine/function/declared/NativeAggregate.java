package dev.skep.engine.function.declared;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.cpp.AggregateCall;
import dev.skep.engine.cpp.EntryPoints;
import dev.skep.engine.function.call.JavaAggregate;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.call.Partials;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.protocol.function.Overload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** Adapts a native aggregate. Its partial results are copies of its serialized states. */
public final class NativeAggregate extends JavaAggregate {
  private final Map<Overload, EntryPoints> overloads;
  private final StatementContext context;

  public NativeAggregate(
      Origin origin, Map<Overload, EntryPoints> overloads, StatementContext context) {
    super(origin, origin.name());
    this.overloads = overloads;
    this.context = context;
  }

  @Override
  public boolean endsBufferWithResult() {
    return true;
  }

  @Override
  public Instance instantiate(Arguments arguments, Mode mode, Value[] inputs, boolean running)
      throws Exception {
    Value[] declared = Values.placeholders(arguments.values());
    Overload overload = Overloads.choose(name(), List.copyOf(overloads.keySet()), declared);
    EntryPoints entries = Objects.requireNonNull(overloads.get(overload));
    Value[] values = mode == Mode.FINAL ? declared : inputs;
    AggregateCall call =
        new AggregateCall(name(), entries, Overloads.nativeArguments(overload, values), context);
    if (running) {
      origin.closeLater(call::close);
      call.prepare();
    }
    ObjectInspector inspector =
        mode == Mode.PARTIAL1
            ? Partials.AS_THEY_ARE
            : Values.writableInspector(entries.resultType());
    return new Bound(call, mode, inputs, inspector);
  }

  private record Bound(AggregateCall call, Mode mode, Value[] inputs, ObjectInspector inspector)
      implements Instance {
    @Override
    public Object newBuffer() {
      return call.newState();
    }

    @Override
    public void add(Object buffer) {
      if (mode == Mode.FINAL) {
        call.merge((byte[]) Objects.requireNonNull(inputs[0].get()), (Long) buffer);
      } else {
        call.update((Long) buffer);
      }
    }

    @Override
    public @Nullable Object result(Object buffer) {
      return mode == Mode.PARTIAL1 ? call.serialize((Long) buffer) : call.finish((Long) buffer);
    }
  }
}
