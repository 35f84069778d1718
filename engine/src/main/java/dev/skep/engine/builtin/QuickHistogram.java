package dev.skep.engine.builtin;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableDoubleObjectInspector;

import dev.skep.engine.value.Fields;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hive.ql.udf.generic.NumericHistogram;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DoubleObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * The histogram of {@code percentile_approx}. Hive's reads all of its ten thousand bins for each
 * new value. This one makes the very same bins, and hands them to its superclass at anything odd.
 */
final class QuickHistogram extends NumericHistogram {
  private static final VarHandle TIES = Fields.of(NumericHistogram.class, "prng", Random.class);

  /** Between smaller values, no gap overflows. */
  private static final double LARGEST = 1e300;

  /** Null while the superclass has the bins. */
  private @Nullable Bins bins;

  private int limit;
  private boolean ordered;

  @Override
  public void reset() {
    super.reset();
    bins = null;
  }

  @Override
  public void allocate(int limit) {
    super.allocate(limit);
    this.limit = limit;
    bins = limit < 2 ? null : new Bins();
    ordered = true;
  }

  @Override
  public int getUsedBins() {
    return bins == null ? super.getUsedBins() : bins.size();
  }

  @Override
  public void add(double value) {
    if (bins != null && ordered && isUsual(value)) {
      bins.add(value);
      trim(bins);
    } else {
      handOver();
      super.add(value);
    }
  }

  @Override
  @SuppressWarnings("rawtypes")
  public void merge(List other, DoubleObjectInspector inspector) {
    Bins own = bins;
    List<double[]> all = new ArrayList<>();
    double[] pairs = own == null ? new double[0] : own.pairs();
    for (int i = 0; i < pairs.length; i += 2) {
      all.add(new double[] {pairs[i], pairs[i + 1]});
    }
    for (int i = 1; i < other.size(); i += 2) {
      all.add(new double[] {inspector.get(other.get(i)), inspector.get(other.get(i + 1))});
    }
    if (own == null
        || inspector.get(other.getFirst()) != limit
        || !all.stream().allMatch(bin -> isUsual(bin[0]))) {
      handOver();
      super.merge(other, inspector);
      return;
    }
    if (own.size() > 0) {
      all.sort(Comparator.comparingDouble(bin -> bin[0]));
    }
    pairs = new double[2 * all.size()];
    for (int i = 0; i < all.size(); i++) {
      System.arraycopy(all.get(i), 0, pairs, 2 * i, 2);
    }
    own.set(pairs);
    ordered = false;
    trim(own);
  }

  @Override
  public double quantile(double fraction) {
    handOver();
    return super.quantile(fraction);
  }

  @Override
  @SuppressWarnings("NonApiType") // The superclass sets the type.
  public ArrayList<DoubleWritable> serialize() {
    ArrayList<DoubleWritable> numbers = super.serialize();
    if (bins != null) {
      for (double number : bins.pairs()) {
        numbers.add(new DoubleWritable(number));
      }
    }
    return numbers;
  }

  private void trim(Bins own) {
    while (own.size() > limit) {
      ordered &= own.joinClosest((Random) TIES.get((NumericHistogram) this));
    }
  }

  private void handOver() {
    if (bins != null) {
      super.merge(serialize(), writableDoubleObjectInspector);
      bins = null;
    }
  }

  private static boolean isUsual(double value) {
    return Math.abs(value) < LARGEST;
  }
}
