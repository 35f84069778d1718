package dev.skep.engine.builtin.own;

import dev.skep.sdk.Aggregate;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Each value draws a lot and the highest lots stay, so merged samples are fair too. */
@Aggregate(
    name = "appx_median",
    description = "_FUNC_(value) - The median of a sample of at most 20,000 values")
public final class ApproximateMedian<T extends Comparable<T>> {
  private static final int SAMPLE_SIZE = 20_000;

  private record Drawn<T>(double lot, T value) {}

  private final PriorityQueue<Drawn<T>> sample =
      new PriorityQueue<>(Comparator.comparingDouble(Drawn::lot));

  public void add(T value) {
    offer(new Drawn<>(ThreadLocalRandom.current().nextDouble(), value));
  }

  public void merge(ApproximateMedian<T> other) {
    other.sample.forEach(this::offer);
  }

  private void offer(Drawn<T> drawn) {
    if (sample.size() < SAMPLE_SIZE) {
      sample.add(drawn);
    } else if (drawn.lot() > sample.element().lot()) {
      sample.remove();
      sample.add(drawn);
    }
  }

  /** Of an even count, the upper of the two in the middle. */
  public @Nullable T result() {
    return sample.stream()
        .map(Drawn::value)
        .sorted()
        .skip(sample.size() / 2)
        .findFirst()
        .orElse(null);
  }
}
