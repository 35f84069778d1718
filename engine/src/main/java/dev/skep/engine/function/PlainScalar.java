package dev.skep.engine.function;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link UDF}, whose own resolver picks among its {@code evaluate} methods. */
@SuppressWarnings("deprecation")
final class PlainScalar extends JavaScalar {
  PlainScalar(Origin origin) {
    super(origin, null);
  }

  @Override
  Instance instantiate(Value[] arguments, boolean running) throws Exception {
    UDF udf = origin.newInstance(UDF.class);
    List<TypeInfo> types =
        Arrays.stream(arguments).map(argument -> Values.typeOf(argument.inspector())).toList();
    Invoker invoker = new Invoker(udf.getResolver().getEvalMethod(types), arguments);
    origin.require(udf.getRequiredJars(), udf.getRequiredFiles());
    return new Resolved(udf, invoker);
  }

  private record Resolved(UDF udf, Invoker invoker) implements Instance {
    @Override
    public ObjectInspector inspector() {
      return invoker.resultInspector();
    }

    @Override
    public @Nullable Object evaluate() throws Throwable {
      return invoker.invoke(udf);
    }
  }
}
