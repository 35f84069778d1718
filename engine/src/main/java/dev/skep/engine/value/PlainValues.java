package dev.skep.engine.value;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Parses the usual spelling of a value without allocating. Any other spelling gives {@link #OTHER}
 * or NaN, and is left to Hive's own parsers.
 */
public final class PlainValues {
  public static final long OTHER = Long.MIN_VALUE;
  public static final int DATE_LENGTH = "2000-01-01".length();
  public static final int TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length();

  private static final int MAX_DIGITS = 18;
  private static final long MAX_EXACT_DOUBLE = 1L << 53;
  private static final long[] POWERS_OF_TEN = new long[MAX_DIGITS + 1];

  static {
    POWERS_OF_TEN[0] = 1;
    for (int i = 1; i <= MAX_DIGITS; i++) {
      POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
    }
  }

  private PlainValues() {}

  public static long integer(byte[] text, int start, int end) {
    if (start < end && text[start] == '-') {
      long magnitude = digits(text, start + 1, end);
      return magnitude < 0 ? OTHER : -magnitude;
    }
    return digits(text, start, end);
  }

  /** The unscaled value of a decimal that needs no rounding and has at most 18 digits. */
  public static long decimal(byte[] text, int start, int end, int precision, int scale) {
    boolean negative = start < end && text[start] == '-';
    int first = negative ? start + 1 : start;
    int point = ByteSearch.indexOfEither(text, first, end, (byte) '.', (byte) '.');
    int places = Math.max(0, end - point - 1);
    int wholeDigits = Math.min(precision, MAX_DIGITS) - scale;
    long whole = digits(text, first, point);
    long fraction = point == end ? 0 : digits(text, point + 1, end);
    if (whole < 0
        || fraction < 0
        || places > scale
        || wholeDigits < 0
        || whole >= POWERS_OF_TEN[wholeDigits]) {
      return OTHER;
    }
    long magnitude = whole * POWERS_OF_TEN[scale] + fraction * POWERS_OF_TEN[scale - places];
    return negative ? -magnitude : magnitude;
  }

  /** The quotient of two exact doubles is correctly rounded, which covers up to 15 digits. */
  public static double real(byte[] text, int start, int end) {
    int point = ByteSearch.indexOfEither(text, start, end, (byte) '.', (byte) '.');
    int places = Math.max(0, end - point - 1);
    long unscaled = decimal(text, start, end, MAX_DIGITS, places);
    if (unscaled == OTHER || Math.abs(unscaled) > MAX_EXACT_DOUBLE) {
      return Double.NaN;
    }
    double magnitude = (double) Math.abs(unscaled) / (double) POWERS_OF_TEN[places];
    return text[start] == '-' ? -magnitude : magnitude;
  }

  /** The days since 1970 of the ten bytes {@code yyyy-mm-dd}. */
  public static long epochDay(byte[] text, int start) {
    long year = digits(text, start, start + 4);
    long month = digits(text, start + 5, start + 7);
    long day = digits(text, start + 8, start + 10);
    if (text[start + 4] != '-'
        || text[start + 7] != '-'
        || year < 1
        || month < 1
        || month > 12
        || day < 1
        || day > Month.of((int) month).length(Year.isLeap(year))) {
      return OTHER;
    }
    return LocalDate.of((int) year, (int) month, (int) day).toEpochDay();
  }

  /** The seconds since 1970 of the nineteen bytes {@code yyyy-mm-dd hh:mm:ss}. */
  public static long epochSecond(byte[] text, int start) {
    long day = epochDay(text, start);
    long hour = digits(text, start + 11, start + 13);
    long minute = digits(text, start + 14, start + 16);
    long second = digits(text, start + 17, start + 19);
    if (day == OTHER
        || text[start + 10] != ' '
        || text[start + 13] != ':'
        || text[start + 16] != ':'
        || (hour | minute | second) < 0
        || hour > 23
        || minute > 59
        || second > 59) {
      return OTHER;
    }
    return ((day * 24 + hour) * 60 + minute) * 60 + second;
  }

  /** The nanoseconds of what follows a timestamp's seconds: nothing, or a point and digits. */
  public static long nanos(byte[] text, int start, int end) {
    if (start == end) {
      return 0;
    }
    int places = end - start - 1;
    long fraction = digits(text, start + 1, end);
    return text[start] != '.' || places > 9 || fraction < 0
        ? OTHER
        : fraction * POWERS_OF_TEN[9 - places];
  }

  private static long digits(byte[] text, int start, int end) {
    if (start >= end || end - start > MAX_DIGITS) {
      return OTHER;
    }
    long value = 0;
    for (int i = start; i < end; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9) {
        return OTHER;
      }
      value = value * 10 + digit;
    }
    return value;
  }
}
