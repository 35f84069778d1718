package dev.skep.engine.builtin;

import java.util.Arrays;
import java.util.Random;

/**
 * A histogram's bins in order, which finds the two closest without reading them all. They lie in
 * blocks with room to spare, and each block knows the smallest gap after any of its bins.
 */
final class Bins {
  private static final int MAX_FILL = 40;
  private static final double UNKNOWN = Double.NEGATIVE_INFINITY;

  private double[] places = {};
  private double[] weights = {};
  private int[] counts = {};
  private double[] smallestGaps = {};
  private int room;
  private int size;

  Bins() {
    set(new double[0]);
  }

  int size() {
    return size;
  }

  /** Each bin's place and then its weight. */
  double[] pairs() {
    double[] pairs = new double[2 * size];
    int next = 0;
    for (int block = 0; block < counts.length; block++) {
      for (int at = block * room; at < end(block); at++) {
        pairs[next++] = places[at];
        pairs[next++] = weights[at];
      }
    }
    return pairs;
  }

  /** Takes what {@link #pairs} gives, and leaves each block half empty. */
  void set(double[] pairs) {
    size = pairs.length / 2;
    int fill = Math.clamp(size, 2, MAX_FILL);
    room = 2 * fill;
    counts = new int[Math.max(1, Math.ceilDiv(size, fill))];
    if (places.length < counts.length * room) {
      places = new double[counts.length * room];
      weights = new double[places.length];
    }
    smallestGaps = new double[counts.length];
    Arrays.fill(smallestGaps, UNKNOWN);
    for (int block = 0, next = 0; block < counts.length; block++) {
      counts[block] = Math.min(fill, size - block * fill);
      for (int at = block * room; at < end(block); at++) {
        places[at] = pairs[next++];
        weights[at] = pairs[next++];
      }
    }
  }

  /** The places must be strictly increasing. */
  void add(double value) {
    int block = 0;
    for (int span = counts.length; span > 1; span -= span / 2) {
      block += places[(block + span / 2) * room] <= value ? span / 2 : 0;
    }
    int at = block * room;
    int end = end(block);
    while (at < end && places[at] < value) {
      at++;
    }
    if (at < end && places[at] == value) {
      weights[at]++;
      return;
    }
    move(at, at + 1, end - at);
    places[at] = value;
    weights[at] = 1;
    smallestGaps[block] = UNKNOWN;
    size++;
    if (++counts[block] == room) {
      set(pairs());
    }
  }

  /**
   * Makes one bin of the two closest, and tells whether it still lies strictly between its
   * neighbours, which rounding may prevent.
   */
  boolean joinClosest(Random ties) {
    int left = closest(ties);
    int block = left / room;
    int right = after(left, block);
    double weight = weights[left] + weights[right];
    double place =
        places[left] * (weights[left] / weight) + places[right] / weight * weights[right];
    int rightBlock = right / room;
    int next = after(right, rightBlock);
    int previous = left > block * room ? left - 1 : block > 0 ? end(block - 1) - 1 : -1;
    boolean ordered =
        (previous < 0 || places[previous] < place) && (next < 0 || place < places[next]);
    places[left] = place;
    weights[left] = weight;
    move(right + 1, right, end(rightBlock) - right - 1);
    smallestGaps[Math.max(previous, 0) / room] = UNKNOWN;
    smallestGaps[block] = UNKNOWN;
    smallestGaps[rightBlock] = UNKNOWN;
    size--;
    if (--counts[rightBlock] == 0) {
      set(pairs());
    }
    return ordered;
  }

  /** Draws a random number wherever Hive does: at each gap that equals the smallest before it. */
  private int closest(Random ties) {
    double smallest = Double.POSITIVE_INFINITY;
    int found = 0;
    int equal = 0;
    for (int block = 0; block < smallestGaps.length; block++) {
      if (smallestGaps[block] > smallest) {
        continue;
      }
      double own = Double.POSITIVE_INFINITY;
      int last = end(block) - 1;
      boolean isLastBlock = block + 1 == counts.length;
      // The spare slot after a block's bins takes the next block's first, to spare the loop a test.
      places[last + 1] = isLastBlock ? Double.NaN : places[(block + 1) * room];
      for (int at = block * room; at <= last; at++) {
        double gap = places[at + 1] - places[at];
        if (gap <= own) {
          own = gap;
          if (gap < smallest) {
            smallest = gap;
            found = at;
            equal = 1;
          } else if (gap == smallest && ties.nextDouble() <= 1.0 / ++equal) {
            found = at;
          }
        }
      }
      smallestGaps[block] = own;
    }
    return found;
  }

  /** Where the next bin lies, or -1. */
  private int after(int at, int block) {
    return at + 1 < end(block) ? at + 1 : block + 1 < counts.length ? (block + 1) * room : -1;
  }

  private int end(int block) {
    return block * room + counts[block];
  }

  private void move(int from, int to, int count) {
    System.arraycopy(places, from, places, to, count);
    System.arraycopy(weights, from, weights, to, count);
  }
}
