package dev.skep.engine.builtin.own;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map.Entry;
import java.util.function.ToDoubleFunction;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.WindowFunctionDescription;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFPercentileDisc;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.LongWritable;

/** {@code percentile_disc} as SQL defines it. Hive's class often gives the value after it. */
@Description(
    name = "percentile_disc",
    value = "_FUNC_(input, pc) - The first value whose cume_dist is at least pc (from 0 to 1).")
@WindowFunctionDescription(supportsWindow = false, pivotResult = true, orderedAggregate = true)
public final class DiscretePercentile extends GenericUDAFPercentileDisc {
  @Override
  protected GenericUDAFEvaluator createLongEvaluator(TypeInfo percentile) {
    return percentile instanceof ListTypeInfo ? new SeveralOfLongs() : new OfLongs();
  }

  @Override
  protected GenericUDAFEvaluator createDoubleEvaluator(TypeInfo percentile) {
    return percentile instanceof ListTypeInfo ? new SeveralOfDoubles() : new OfDoubles();
  }

  /** The values are sorted, and each has the count of rows up to its last. */
  private static <T> List<DoubleWritable> pick(
      List<DoubleWritable> shares,
      List<Entry<T, LongWritable>> values,
      long total,
      List<DoubleWritable> results,
      ToDoubleFunction<T> number) {
    for (int i = 0; i < shares.size(); i++) {
      long rank =
          BigDecimal.valueOf(shares.get(i).get())
              .multiply(BigDecimal.valueOf(total))
              .setScale(0, RoundingMode.CEILING)
              .longValue();
      int found = 0;
      while (values.get(found).getValue().get() < rank) {
        found++;
      }
      results.get(i).set(number.applyAsDouble(values.get(found).getKey()));
    }
    return results;
  }

  public static final class OfLongs extends PercentileDiscLongEvaluator {
    @Override
    protected List<DoubleWritable> calculatePercentile(
        List<DoubleWritable> shares,
        List<Entry<LongWritable, LongWritable>> values,
        long total,
        List<DoubleWritable> results) {
      return pick(shares, values, total, results, value -> (double) value.get());
    }
  }

  public static final class SeveralOfLongs extends PercentileDiscLongArrayEvaluator {
    @Override
    protected List<DoubleWritable> calculatePercentile(
        List<DoubleWritable> shares,
        List<Entry<LongWritable, LongWritable>> values,
        long total,
        List<DoubleWritable> results) {
      return pick(shares, values, total, results, value -> (double) value.get());
    }
  }

  public static final class OfDoubles extends PercentileDiscDoubleEvaluator {
    @Override
    protected List<DoubleWritable> calculatePercentile(
        List<DoubleWritable> shares,
        List<Entry<DoubleWritable, LongWritable>> values,
        long total,
        List<DoubleWritable> results) {
      return pick(shares, values, total, results, DoubleWritable::get);
    }
  }

  public static final class SeveralOfDoubles extends PercentileDiscDoubleArrayEvaluator {
    @Override
    protected List<DoubleWritable> calculatePercentile(
        List<DoubleWritable> shares,
        List<Entry<DoubleWritable, LongWritable>> values,
        long total,
        List<DoubleWritable> results) {
      return pick(shares, values, total, results, DoubleWritable::get);
    }
  }
}
