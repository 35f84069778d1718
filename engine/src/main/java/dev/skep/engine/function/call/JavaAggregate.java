package dev.skep.engine.function.call;

import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import org.apache.hadoop.hive.ql.exec.WindowFunctionDescription;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** An aggregate function of any kind. A kind need only say how to make an instance for a mode. */
public abstract class JavaAggregate extends JavaFunction implements AggregateFunction {
  protected JavaAggregate(Origin origin) {
    this(origin, null);
  }

  protected JavaAggregate(Origin origin, @Nullable Object variant) {
    super(origin, variant);
  }

  /** The function at one call site, in one mode, on one thread at a time. */
  public interface Instance {
    ObjectInspector inspector();

    Object newBuffer() throws Throwable;

    /** Adds the inputs' current values: a row, or a partial result. */
    void add(Object buffer) throws Throwable;

    /** The partial or the final result, as the mode says. */
    @Nullable Object result(Object buffer) throws Throwable;
  }

  /**
   * @param running false where only the result's type is wanted
   */
  public abstract Instance instantiate(Arguments call, Mode mode, Value[] inputs, boolean running)
      throws Exception;

  @Override
  public final TypeInfo resultType(Arguments call) {
    WindowFunctionDescription window =
        implementation().getAnnotation(WindowFunctionDescription.class);
    if (window != null && window.impliesOrder() && !call.windowed()) {
      throw new SkepException(ErrorCode.SEMANTIC, "Missing over clause for function : " + name());
    }
    return origin.boundary().check(() -> Values.typeOf(resultInspector(call)));
  }

  /** Whether a buffer is gone once it has given a result. */
  public boolean endsBufferWithResult() {
    return false;
  }

  /** Whether one instance sees all of a group's rows. Hive does so in the same cases. */
  public final boolean runsComplete(Arguments call) {
    return call.windowed() || !origin.instances().aggregatesPartially();
  }

  private ObjectInspector resultInspector(Arguments call) throws Exception {
    Value[] inputs = Values.placeholders(call.values());
    if (runsComplete(call)) {
      return instantiate(call, Mode.COMPLETE, inputs, false).inspector();
    }
    Partials partials = new Partials(instantiate(call, Mode.PARTIAL1, inputs, false).inspector());
    return instantiate(call, Mode.FINAL, new Value[] {partials.current()}, false).inspector();
  }
}
