package dev.skep.engine.function.hive;

import dev.skep.engine.builtin.AggregateShortcuts;
import dev.skep.engine.function.call.JavaAggregate;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.loader.legacy.LegacyInspectors;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFParameterInfo;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver2;
import org.apache.hadoop.hive.ql.udf.generic.SimpleGenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link GenericUDAFResolver} or {@link GenericUDAFResolver2}. */
@SuppressWarnings("deprecation")
public final class GenericAggregate extends JavaAggregate {
  public GenericAggregate(Origin origin) {
    super(origin);
  }

  @Override
  public Instance instantiate(Arguments call, Mode mode, Value[] inputs, boolean running)
      throws Exception {
    ObjectInspector[] arguments = Values.inspectors(Values.placeholders(call.values()));
    GenericUDAFParameterInfo info =
        new SimpleGenericUDAFParameterInfo(
            arguments, call.windowed(), call.distinct(), call.star());
    GenericUDAFResolver resolver = origin.newInstance(GenericUDAFResolver.class);
    GenericUDAFEvaluator evaluator =
        resolver instanceof GenericUDAFResolver2 modern
            ? modern.getEvaluator(info)
            : resolver.getEvaluator(info.getParameters());
    if (!origin.isUserCode() && origin.instances().takesShortcuts()) {
      evaluator = AggregateShortcuts.replace(origin.type(), evaluator, arguments);
    }
    if (running) {
      origin.configure(evaluator, GenericUDAFEvaluator.class, evaluator::configure);
    }
    if (mode == Mode.FINAL) {
      // Hive plans both steps on one object, and evaluators rely on what the first step saw.
      evaluator.init(Mode.PARTIAL1, arguments);
    }
    ObjectInspector inspector =
        LegacyInspectors.tolerant(evaluator.init(mode, Values.inspectors(inputs)));
    if (running) {
      origin.closeLater(evaluator::close);
    }
    return Specialized.create(
        Instance.class,
        Initialized.class,
        inputs,
        evaluator,
        mode,
        inputs,
        new @Nullable Object[inputs.length],
        inspector);
  }

  record Initialized(
      GenericUDAFEvaluator evaluator,
      Mode mode,
      Value[] inputs,
      @Nullable Object[] values,
      ObjectInspector inspector)
      implements Instance {

    @Override
    public Object newBuffer() throws HiveException {
      return evaluator.getNewAggregationBuffer();
    }

    // Not aggregate() and evaluate(): those need the mode, which some classes never pass up.
    @Override
    public void add(Object buffer) throws HiveException {
      if (mode == Mode.FINAL) {
        evaluator.merge((AggregationBuffer) buffer, inputs[0].get());
        return;
      }
      for (int i = 0; i < inputs.length; i++) {
        values[i] = inputs[i].get();
      }
      evaluator.iterate((AggregationBuffer) buffer, values);
    }

    @Override
    public @Nullable Object result(Object buffer) throws HiveException {
      return mode == Mode.PARTIAL1
          ? evaluator.terminatePartial((AggregationBuffer) buffer)
          : evaluator.terminate((AggregationBuffer) buffer);
    }
  }
}
