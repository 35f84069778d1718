package dev.skep.engine.builtin;

import java.util.Arrays;
import java.util.Random;

/**
 * A histogram's bins in order, which finds the two closest without reading them all. They lie in
 * blocks with room to spare, and each block knows the smallest gap after any of its bins.
 */
final class Bins {
  private static final int MAX_FILL = 24;
  private static final int RUN = 16;
  private static final double UNKNOWN = Double.NEGATIVE_INFINITY;

  private double[] places = {};
  private double[] weights = {};
  private int[] counts = {};
  private Gaps ofBlocks = new Gaps(0);
  private Gaps ofRuns = new Gaps(0);
  private int room;
  private int size;

  // The search under way.
  private double smallest;
  private int found;
  private int equal;
  private int draws;

  /** What the last search saw in each block, or in each run of blocks. */
  private static final class Gaps {
    final double[] least;

    /** The smallest gap that came before; NaN if the search then met a tie here. */
    final double[] before;

    final int[] found;

    Gaps(int count) {
      least = new double[count];
      before = new double[count];
      found = new int[count];
      Arrays.fill(least, UNKNOWN);
    }
  }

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
    ofBlocks = new Gaps(counts.length);
    ofRuns = new Gaps(Math.ceilDiv(counts.length, RUN));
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
    forget(block);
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
    forget(Math.max(previous, 0) / room);
    forget(block);
    forget(rightBlock);
    size--;
    if (--counts[rightBlock] == 0) {
      set(pairs());
    }
    return ordered;
  }

  private int closest(Random ties) {
    smallest = Double.POSITIVE_INFINITY;
    search(ofRuns, 0, ofRuns.least.length, ties);
    return found;
  }

  /** Goes through some blocks or runs, and gives the smallest gap in them. */
  private double search(Gaps gaps, int from, int to, Random ties) {
    double own = Double.POSITIVE_INFINITY;
    double[] least = gaps.least;
    for (int part = from; part < to; part++) {
      if (least[part] > own) {
        continue;
      }
      if (least[part] <= smallest) {
        enter(gaps, part, ties);
      }
      own = Math.min(own, least[part]);
    }
    return own;
  }

  private void enter(Gaps gaps, int part, Random ties) {
    double before = smallest;
    if (gaps.least[part] != UNKNOWN && gaps.before[part] == before) {
      smallest = gaps.least[part];
      found = gaps.found[part];
      equal = 1;
      return;
    }
    int drawn = draws;
    gaps.least[part] =
        gaps.equals(ofBlocks)
            ? read(part, ties)
            : search(ofBlocks, part * RUN, Math.min(counts.length, (part + 1) * RUN), ties);
    gaps.before[part] = draws == drawn ? before : Double.NaN;
    gaps.found[part] = found;
  }

  /** Draws a random number wherever Hive does: at each gap that equals the smallest before it. */
  private double read(int block, Random ties) {
    double own = Double.POSITIVE_INFINITY;
    int end = end(block);
    // The spare slot after a block's bins takes the next block's first, to spare the loop a test.
    places[end] = block + 1 == counts.length ? Double.NaN : places[(block + 1) * room];
    for (int at = block * room; at < end; at++) {
      double gap = places[at + 1] - places[at];
      own = gap < own ? gap : own;
      if (gap < smallest) {
        smallest = gap;
        found = at;
        equal = 1;
      } else if (gap == smallest) {
        draws++;
        found = ties.nextDouble() <= 1.0 / ++equal ? at : found;
      }
    }
    return own;
  }

  private void forget(int block) {
    ofBlocks.least[block] = UNKNOWN;
    ofRuns.least[block / RUN] = UNKNOWN;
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
