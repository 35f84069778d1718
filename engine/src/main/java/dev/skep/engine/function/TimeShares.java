package dev.skep.engine.function;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Divides a batch's time among several functions that are evaluated together, on one thread. A
 * sample of the rows shows what each takes without its arguments.
 */
final class TimeShares {
  /** A prime, so that the sample falls on every kind of row in data that repeats. */
  private static final int ONE_ROW_IN = 251;

  /** Small statements have too few rows for a sample. */
  private static final int FIRST_ROWS = 16;

  private final List<Sampled> parts = new ArrayList<>();
  private long rows;
  private int untilSample;

  /** How many rows the current one stands for; 0 if it is not in the sample. */
  private int weight;

  private long inArguments;

  Value watch(Call call, Boundary boundary) {
    Sampled part = new Sampled(call, boundary);
    parts.add(part);
    return part;
  }

  void nextRow() {
    if (rows++ < FIRST_ROWS) {
      weight = 1;
    } else if (--untilSample < 0) {
      untilSample = ONE_ROW_IN - 1;
      weight = ONE_ROW_IN;
    } else {
      weight = 0;
    }
  }

  void divide(long elapsed) {
    double total = 0;
    for (Sampled part : parts) {
      total += part.own;
    }
    for (Sampled part : parts) {
      part.boundary.addTime(total == 0 ? 0 : Math.round(elapsed * (part.own / total)));
    }
  }

  private final class Sampled extends Value {
    private final Call call;
    private final Boundary boundary;
    private double own;

    Sampled(Call call, Boundary boundary) {
      super(call.inspector());
      this.call = call;
      this.boundary = boundary;
    }

    @Override
    public @Nullable Object get() {
      return weight == 0 ? call.get() : timed();
    }

    private @Nullable Object timed() {
      long before = inArguments;
      inArguments = 0;
      long start = System.nanoTime();
      try {
        return call.get();
      } finally {
        long elapsed = System.nanoTime() - start;
        own += (double) weight * (elapsed - inArguments);
        inArguments = before + elapsed;
      }
    }
  }
}
