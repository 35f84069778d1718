package dev.skep.engine.function.call;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.util.List;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** A scalar function of any kind. A kind need only say how to make an instance. */
public abstract class JavaScalar extends JavaFunction implements ScalarFunction {
  public JavaScalar(Origin origin, @Nullable Object variant) {
    super(origin, variant);
  }

  /** The function at one call site, on one thread. */
  public interface Instance {
    ObjectInspector inspector();

    /** Computes the result for the arguments' current row. */
    @Nullable Object evaluate() throws Throwable;
  }

  /**
   * @param running false where only the result's type is wanted
   */
  public abstract Instance instantiate(Value[] arguments, boolean running) throws Exception;

  @Override
  public final TypeInfo resultType(List<Expr> arguments) {
    Value[] values = Values.placeholders(arguments);
    return origin.boundary().check(() -> Values.typeOf(instantiate(values, false).inspector()));
  }

  @Override
  public boolean isDeterministic() {
    UDFType declared = implementation().getAnnotation(UDFType.class);
    return declared == null
        || (!declared.stateful() && (declared.deterministic() || declared.runtimeConstant()));
  }

  @Override
  public boolean isStateful() {
    UDFType declared = implementation().getAnnotation(UDFType.class);
    return declared != null && declared.stateful();
  }
}
