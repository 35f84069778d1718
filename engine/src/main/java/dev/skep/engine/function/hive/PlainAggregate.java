package dev.skep.engine.function.hive;

import dev.skep.engine.function.call.Invocation;
import dev.skep.engine.function.call.JavaAggregate;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.MethodUtils;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link UDAF}, where each group's buffer is an evaluator with five methods. */
@SuppressWarnings("deprecation")
public final class PlainAggregate extends JavaAggregate {
  public PlainAggregate(Origin origin) {
    super(origin);
  }

  @Override
  public Instance instantiate(Arguments call, Mode mode, Value[] inputs, boolean running)
      throws Exception {
    List<TypeInfo> types = call.values().stream().map(Expr::type).toList();
    Class<? extends UDAFEvaluator> evaluator =
        origin.newInstance(UDAF.class).getResolver().getEvaluatorClass(types);
    Method add = mode == Mode.FINAL ? method(evaluator, "merge") : iterate(evaluator, types);
    Method result = method(evaluator, mode == Mode.PARTIAL1 ? "terminatePartial" : "terminate");
    return Specialized.create(
        Instance.class,
        Resolved.class,
        inputs,
        Origin.constructorOf(evaluator),
        PlainMethods.bind(add, inputs),
        PlainMethods.bind(result, new Value[0]),
        PlainMethods.resultInspector(result));
  }

  private static Method iterate(Class<?> evaluator, List<TypeInfo> types)
      throws UDFArgumentException {
    return MethodUtils.getMethodInternal(evaluator, "iterate", false, types);
  }

  private static Method method(Class<?> evaluator, String name) throws UDFArgumentException {
    return Arrays.stream(evaluator.getMethods())
        .filter(method -> method.getName().equals(name))
        .min(Comparator.comparing(Method::isBridge))
        .orElseThrow(
            () -> new UDFArgumentException(evaluator.getName() + " has no public method " + name));
  }

  record Resolved(
      Constructor<? extends UDAFEvaluator> constructor,
      Invocation adder,
      Invocation terminator,
      ObjectInspector inspector)
      implements Instance {
    @Override
    public Object newBuffer() throws ReflectiveOperationException {
      UDAFEvaluator evaluator = constructor.newInstance();
      evaluator.init();
      return evaluator;
    }

    @Override
    public void add(Object buffer) throws Throwable {
      adder.invoke(buffer);
    }

    @Override
    public @Nullable Object result(Object buffer) throws Throwable {
      return terminator.invoke(buffer);
    }
  }
}
