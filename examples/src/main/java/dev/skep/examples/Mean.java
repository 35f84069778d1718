package dev.skep.examples;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.jspecify.annotations.Nullable;

/** An aggregate in the old style: an evaluator with five methods, which are found by name. */
@Description(
    name = "mean",
    value = "_FUNC_(number) - The arithmetic mean of the numbers that are not NULL",
    extended = "Example:\n  > SELECT customer_id, _FUNC_(amount) FROM orders GROUP BY customer_id;")
@SuppressWarnings("deprecation") // This shows the old style.
public final class Mean extends UDAF {
  /** What one evaluator has seen, on its way to another. */
  public static final class Partial {
    private double sum;
    private long count;
  }

  public static final class Evaluator implements UDAFEvaluator {
    private final Partial seen = new Partial();

    @Override
    public void init() {
      seen.sum = 0;
      seen.count = 0;
    }

    public boolean iterate(@Nullable Double value) {
      if (value != null) {
        seen.sum += value;
        seen.count++;
      }
      return true;
    }

    public Partial terminatePartial() {
      return seen;
    }

    public boolean merge(@Nullable Partial other) {
      if (other != null) {
        seen.sum += other.sum;
        seen.count += other.count;
      }
      return true;
    }

    public @Nullable Double terminate() {
      return seen.count == 0 ? null : seen.sum / seen.count;
    }
  }
}
