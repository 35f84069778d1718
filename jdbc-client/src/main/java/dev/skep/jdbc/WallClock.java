package dev.skep.jdbc;

import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import org.jspecify.annotations.Nullable;

/**
 * Hive's dates and timestamps are readings of a clock, in no zone. These conversions keep each
 * field, also before 1582, where the classes of {@code java.sql} count days differently.
 */
final class WallClock {
  private static final String FORM = "0000-00-00 00:00:00.000000000";
  private static final int DATE_LENGTH = FORM.indexOf(' ');
  private static final int SECONDS_LENGTH = FORM.indexOf('.');
  private static final int NANOS_PER_MILLI = 1_000_000;

  private WallClock() {}

  /** Reads a date, with or without a time of day. */
  static LocalDateTime parse(String text) {
    String stripped = text.strip();
    if (!hasUsualForm(stripped)) {
      String iso = stripped.replace(' ', 'T');
      return iso.indexOf('T') < 0 ? LocalDate.parse(iso).atStartOfDay() : LocalDateTime.parse(iso);
    }
    // The JDK's parser builds a map of fields for each value, which would dominate a large fetch.
    return LocalDateTime.of(
        digits(stripped, 0, 4),
        digits(stripped, 5, 7),
        digits(stripped, 8, 10),
        digits(stripped, 11, 13),
        digits(stripped, 14, 16),
        digits(stripped, 17, 19),
        digits(stripped, 20, 29));
  }

  private static boolean hasUsualForm(String text) {
    int length = text.length();
    if (length != DATE_LENGTH && (length < SECONDS_LENGTH || length > FORM.length())) {
      return false;
    }
    for (int at = 0; at < length; at++) {
      char c = text.charAt(at);
      if (FORM.charAt(at) != (c >= '0' && c <= '9' ? '0' : c)) {
        return false;
      }
    }
    return true;
  }

  /** Digits past the end of the text count as zeros. */
  private static int digits(String text, int from, int to) {
    int value = 0;
    for (int at = from; at < to; at++) {
      value = value * 10 + (at < text.length() ? text.charAt(at) - '0' : 0);
    }
    return value;
  }

  /** What a clock in the calendar's zone shows at that moment. */
  static LocalDateTime of(long epochMillis, int nanos, Calendar zone) {
    Calendar fields = new GregorianCalendar(zone.getTimeZone());
    fields.setTimeInMillis(epochMillis);
    return LocalDateTime.of(
        fields.get(Calendar.YEAR),
        fields.get(Calendar.MONTH) + 1,
        fields.get(Calendar.DAY_OF_MONTH),
        fields.get(Calendar.HOUR_OF_DAY),
        fields.get(Calendar.MINUTE),
        fields.get(Calendar.SECOND),
        nanos != 0 ? nanos : fields.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
  }

  /** The moment at which a clock in the calendar's zone, or else the JVM's, shows that. */
  static Timestamp toTimestamp(LocalDateTime time, @Nullable Calendar zone) {
    if (zone == null) {
      return Timestamp.valueOf(time);
    }
    Calendar fields = new GregorianCalendar(zone.getTimeZone());
    fields.clear();
    fields.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    Timestamp timestamp = new Timestamp(fields.getTimeInMillis());
    timestamp.setNanos(time.getNano());
    return timestamp;
  }
}
