package dev.skep.engine.function.hive;

import dev.skep.engine.function.call.Invocation;
import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link UDF}, whose own resolver picks among its {@code evaluate} methods. */
@SuppressWarnings("deprecation")
public final class PlainScalar extends JavaScalar {
  public PlainScalar(Origin origin) {
    super(origin, null);
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) throws Exception {
    UDF udf = origin.newInstance(UDF.class);
    List<TypeInfo> types =
        Arrays.stream(arguments).map(argument -> Values.typeOf(argument.inspector())).toList();
    Method method = udf.getResolver().getEvalMethod(types);
    Invocation invocation = PlainMethods.bind(method, arguments);
    origin.require(udf.getRequiredJars(), udf.getRequiredFiles());
    return Specialized.create(
        Instance.class,
        Resolved.class,
        arguments,
        udf,
        invocation,
        PlainMethods.resultInspector(method));
  }

  record Resolved(UDF udf, Invocation invocation, ObjectInspector inspector) implements Instance {
    @Override
    public @Nullable Object evaluate() throws Throwable {
      return invocation.invoke(udf);
    }
  }
}
