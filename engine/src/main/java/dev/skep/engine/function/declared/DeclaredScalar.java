package dev.skep.engine.function.declared;

import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.sdk.JavaTypes;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.protocol.function.Overload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** A name with declared signatures, each of which is a native function or a class. */
public final class DeclaredScalar extends JavaScalar {
  private final Map<Overload, JavaScalar> overloads;

  public DeclaredScalar(Origin origin, Map<Overload, JavaScalar> overloads) {
    super(origin, origin.name());
    this.overloads = overloads;
  }

  @Override
  public boolean isDeterministic() {
    return overloads.values().stream().allMatch(JavaScalar::isDeterministic);
  }

  @Override
  public boolean isStateful() {
    return overloads.values().stream().anyMatch(JavaScalar::isStateful);
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) throws Exception {
    Overload overload = Overloads.choose(name(), List.copyOf(overloads.keySet()), arguments);
    Instance instance =
        Objects.requireNonNull(overloads.get(overload))
            .instantiate(Overloads.convert(overload, arguments), running);
    TypeInfo given = Values.typeOf(instance.inspector());
    TypeInfo declared = Overloads.type(overload.returns());
    if (given.equals(declared)) {
      return instance;
    }
    if (JavaTypes.cost(given, declared) < 0 || Types.isText(given) != Types.isText(declared)) {
      throw new UDFArgumentException(
          "%s returns %s for %s, not %s"
              .formatted(overload.mainSymbol(), given, overload.parameterList(), declared));
    }
    ObjectInspector inspector = Values.writableInspector(declared);
    return new Widened(
        instance,
        ObjectInspectorConverters.getConverter(instance.inspector(), inspector),
        inspector);
  }

  private record Widened(Instance source, Converter converter, ObjectInspector inspector)
      implements Instance {
    @Override
    public @Nullable Object evaluate() throws Throwable {
      return converter.convert(source.evaluate());
    }
  }
}
