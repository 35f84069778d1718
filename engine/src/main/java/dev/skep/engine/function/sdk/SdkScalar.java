package dev.skep.engine.function.sdk;

import dev.skep.engine.function.call.CallHandles;
import dev.skep.engine.function.call.Invocation;
import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.sdk.JavaValues.Conversion;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** Adapts a method with the SDK's {@code Scalar} annotation. */
public final class SdkScalar extends JavaScalar {
  private final SdkDefinition definition;

  public SdkScalar(Origin origin, SdkDefinition definition) {
    super(origin, definition.name());
    this.definition = definition;
  }

  @Override
  public boolean isDeterministic() {
    return definition.deterministic();
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) throws Exception {
    SdkCall call = new SdkCall(definition, arguments);
    Method method = call.method();
    TypeInfo type = call.resultType(method.getGenericReturnType());
    Object target = running ? target(origin, method) : null;
    boolean held = CallHandles.isHeld(method.getReturnType());
    Conversion result =
        held ? value -> value : JavaValues.fromJava(type, method.getGenericReturnType());
    ObjectInspector inspector =
        held
            ? Values.writableInspector(type)
            : TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(type);
    return Specialized.create(
        Instance.class, Bound.class, arguments, call.invocation(), target, result, inspector);
  }

  /** A new instance to call the method on, unless it is static. */
  static @Nullable Object target(Origin origin, Method method) throws ReflectiveOperationException {
    Object target =
        Modifier.isStatic(method.getModifiers()) ? null : origin.newInstance(Object.class);
    if (target instanceof AutoCloseable closeable) {
      origin.closeLater(closeable::close);
    }
    return target;
  }

  record Bound(
      Invocation invocation, @Nullable Object target, Conversion result, ObjectInspector inspector)
      implements Instance {
    @Override
    public @Nullable Object evaluate() throws Throwable {
      Object value = invocation.invoke(target);
      return value == null ? null : result.apply(value);
    }
  }
}
