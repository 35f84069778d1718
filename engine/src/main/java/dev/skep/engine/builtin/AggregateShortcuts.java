package dev.skep.engine.builtin;

import dev.skep.engine.value.Fields;
import java.lang.invoke.VarHandle;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCollectList;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCollectSet;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFPercentileApprox.GenericUDAFMultiplePercentileApproxEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFPercentileApprox.GenericUDAFSinglePercentileApproxEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.NumericHistogram;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Quicker evaluators for built-in aggregates, which give exactly the results of Hive's. */
@SuppressWarnings("deprecation")
public final class AggregateShortcuts {
  private static final ClassValue<VarHandle> HISTOGRAM =
      new ClassValue<>() {
        @Override
        protected VarHandle computeValue(Class<?> buffer) {
          return Fields.of(buffer, "histogram", NumericHistogram.class);
        }
      };

  private AggregateShortcuts() {}

  /** What stands in for the evaluator that a built-in gave, which may be that one itself. */
  public static GenericUDAFEvaluator replace(
      Class<?> builtin, GenericUDAFEvaluator hive, ObjectInspector[] arguments) {
    if (builtin == GenericUDAFCollectList.class || builtin == GenericUDAFCollectSet.class) {
      return Collecting.takes(arguments[0])
          ? new Collecting(arguments[0], builtin == GenericUDAFCollectSet.class)
          : hive;
    }
    return switch (hive) {
      case GenericUDAFSinglePercentileApproxEvaluator _ ->
          new GenericUDAFSinglePercentileApproxEvaluator() {
            @Override
            public void reset(AggregationBuffer buffer) throws HiveException {
              super.reset(withQuickHistogram(buffer));
            }
          };
      case GenericUDAFMultiplePercentileApproxEvaluator _ ->
          new GenericUDAFMultiplePercentileApproxEvaluator() {
            @Override
            public void reset(AggregationBuffer buffer) throws HiveException {
              super.reset(withQuickHistogram(buffer));
            }
          };
      default -> hive;
    };
  }

  private static AggregationBuffer withQuickHistogram(AggregationBuffer buffer) {
    HISTOGRAM.get(buffer.getClass()).set(buffer, new QuickHistogram());
    return buffer;
  }
}
