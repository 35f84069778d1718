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
  private static final int DATE_LENGTH = "2024-02-29".length();
  private static final int NANOS_PER_MILLI = 1_000_000;

  private WallClock() {}

  /** Reads a date, with or without a time of day. */
  static LocalDateTime parse(String text) {
    String stripped = text.strip();
    return stripped.length() <= DATE_LENGTH
        ? LocalDate.parse(stripped).atStartOfDay()
        : LocalDateTime.parse(stripped.replace(' ', 'T'));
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
