package dev.skep.engine.function.call;

import java.util.ArrayList;
import java.util.List;

/**
 * Divides a batch's time among several functions that are evaluated together, on one thread. A
 * sample of the rows shows what each takes without its arguments.
 */
public final class TimeShares {
  /** A prime, so that the sample falls on every kind of row in data that repeats. */
  private static final int ONE_ROW_IN = 251;

  /** Small statements have too few rows for a sample. */
  private static final int FIRST_ROWS = 16;

  private final List<Share> parts = new ArrayList<>();
  private long rows;
  private int untilSample;

  /** How many rows the current one stands for; 0 if it is not in the sample. */
  private int weight;

  private long inArguments;

  public Share add(Boundary boundary) {
    Share part = new Share(boundary);
    parts.add(part);
    return part;
  }

  public void nextRow() {
    if (rows++ < FIRST_ROWS) {
      weight = 1;
    } else if (--untilSample < 0) {
      untilSample = ONE_ROW_IN - 1;
      weight = ONE_ROW_IN;
    } else {
      weight = 0;
    }
  }

  public void divide(long elapsed) {
    double total = 0;
    for (Share part : parts) {
      total += part.own;
    }
    for (Share part : parts) {
      part.boundary.addTime(total == 0 ? 0 : Math.round(elapsed * (part.own / total)));
    }
  }

  /**
   * One call's part. The call itself reports to it, since a node around it would hinder inlining.
   */
  public final class Share {
    private final Boundary boundary;
    private double own;
    private long start;
    private long inEarlierArguments;

    private Share(Boundary boundary) {
      this.boundary = boundary;
    }

    /** Whether this row is in the sample, in which case {@link #end} must follow. */
    public boolean begin() {
      if (weight == 0) {
        return false;
      }
      inEarlierArguments = inArguments;
      inArguments = 0;
      start = System.nanoTime();
      return true;
    }

    public void end() {
      long elapsed = System.nanoTime() - start;
      own += (double) weight * (elapsed - inArguments);
      inArguments = inEarlierArguments + elapsed;
    }
  }
}
