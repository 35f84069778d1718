package dev.skep.bench.speed;

/** What a statement gave, boiled down so that the order of rows does not matter, and its time. */
record Answer(long nanos, long rows, double numbers, long texts) {
  /** Sums of doubles depend on the order of adding. */
  private static final double TOLERANCE = 1e-9;

  boolean agreesWith(Answer other) {
    return rows == other.rows
        && texts == other.texts
        && Math.abs(numbers - other.numbers) <= TOLERANCE * Math.abs(numbers);
  }
}
