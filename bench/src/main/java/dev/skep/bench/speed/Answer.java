package dev.skep.bench.speed;

/**
 * What a statement gave, boiled down so that the order of rows does not matter, and its time.
 *
 * @param nanos the median, if it ran several times
 */
record Answer(long nanos, long firstNanos, long rows, double numbers, long texts) {
  /** Sums of doubles depend on the order of adding. */
  private static final double TOLERANCE = 1e-9;

  Answer(long nanos, long rows, double numbers, long texts) {
    this(nanos, nanos, rows, numbers, texts);
  }

  /** An answer of which only the count of rows is known. */
  static Answer ofRows(long nanos, long rows) {
    return new Answer(nanos, rows, Double.NaN, 0);
  }

  Answer withTime(long time) {
    return new Answer(time, rows, numbers, texts);
  }

  Answer withMedian(long median) {
    return new Answer(median, firstNanos, rows, numbers, texts);
  }

  Answer plus(Answer next) {
    return new Answer(
        nanos + next.nanos, rows + next.rows, numbers + next.numbers, texts + next.texts);
  }

  boolean agreesWith(Answer other) {
    return rows == other.rows
        && (Double.isNaN(other.numbers)
            || (texts == other.texts
                && Math.abs(numbers - other.numbers) <= TOLERANCE * Math.abs(numbers)));
  }
}
