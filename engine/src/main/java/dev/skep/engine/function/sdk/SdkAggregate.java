package dev.skep.engine.function.sdk;

import dev.skep.engine.function.call.Invocation;
import dev.skep.engine.function.call.JavaAggregate;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.call.Partials;
import dev.skep.engine.function.sdk.JavaValues.Conversion;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.BitSet;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/**
 * Adapts a class with the SDK's {@code Aggregate} annotation. Its instances are its partial
 * results.
 */
public final class SdkAggregate extends JavaAggregate {
  private final SdkDefinition definition;

  public SdkAggregate(Origin origin, SdkDefinition definition) {
    super(origin);
    this.definition = definition;
  }

  @Override
  public Instance instantiate(Arguments call, Mode mode, Value[] inputs, boolean running)
      throws Exception {
    Class<?> type = implementation();
    SdkCall add =
        new SdkCall(definition, mode == Mode.FINAL ? Values.placeholders(call.values()) : inputs);
    Method merge = SdkDefinition.only(type, "merge", 1);
    Method result = definition.resultMethod(type, add.method());
    result.setAccessible(true);
    Invocation adder =
        mode == Mode.FINAL ? Invocation.of(merge, inputs, new BitSet()) : add.invocation();
    if (mode == Mode.PARTIAL1) {
      Conversion itself = state -> state;
      return Specialized.create(
          Instance.class,
          Bound.class,
          inputs,
          Origin.constructorOf(type),
          adder,
          itself,
          Partials.AS_THEY_ARE);
    }
    TypeInfo resultType = add.resultType(result.getGenericReturnType());
    Conversion conversion = JavaValues.fromJava(resultType, result.getGenericReturnType());
    return new Bound(
        Origin.constructorOf(type),
        adder,
        state -> conversion.applyOrNull(result.invoke(state)),
        TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(resultType));
  }

  record Bound(
      Constructor<?> constructor, Invocation adder, Conversion finisher, ObjectInspector inspector)
      implements Instance {
    @Override
    public Object newBuffer() throws ReflectiveOperationException {
      return constructor.newInstance();
    }

    @Override
    public void add(Object buffer) throws Throwable {
      adder.invoke(buffer);
    }

    @Override
    public @Nullable Object result(Object buffer) throws ReflectiveOperationException {
      return finisher.apply(buffer);
    }
  }
}
