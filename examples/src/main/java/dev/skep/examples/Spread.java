package dev.skep.examples;

import dev.skep.sdk.Aggregate;
import org.jspecify.annotations.Nullable;

/** An aggregate on the SDK. An instance holds one group, or a part of one. */
@Aggregate(name = "spread", description = "_FUNC_(number) - The largest value less the smallest")
public final class Spread {
  private double least = Double.POSITIVE_INFINITY;
  private double most = Double.NEGATIVE_INFINITY;

  public void add(double value) {
    least = Math.min(least, value);
    most = Math.max(most, value);
  }

  public void merge(Spread other) {
    least = Math.min(least, other.least);
    most = Math.max(most, other.most);
  }

  public @Nullable Double result() {
    return least > most ? null : most - least;
  }
}
