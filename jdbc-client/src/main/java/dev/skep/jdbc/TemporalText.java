package dev.skep.jdbc;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * An interval or a timestamp with local time zone, for which JDBC has no class. It prints as Hive
 * prints it. {@code getObject(column, type)} gives the same value as a Period, a Duration, a
 * ZonedDateTime, an OffsetDateTime or an Instant.
 */
public final class TemporalText implements Serializable {
  private static final long serialVersionUID = 1;

  private final String text;

  TemporalText(String text) {
    this.text = text;
  }

  /** Reads {@code -1-2}. */
  Period toPeriod() {
    String[] parts = unsigned(2);
    Period period = Period.of(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), 0);
    return text.startsWith("-") ? period.negated() : period;
  }

  /** Reads {@code -1 02:03:04.000000000}. */
  Duration toDuration() {
    String[] parts = unsigned(2);
    Duration duration =
        Duration.ofDays(Long.parseLong(parts[0]))
            .plusNanos(LocalTime.parse(parts[1]).toNanoOfDay());
    return text.startsWith("-") ? duration.negated() : duration;
  }

  /** Reads {@code 2024-02-29 01:02:03.0 UTC}. */
  ZonedDateTime toZonedDateTime() {
    int zone = text.lastIndexOf(' ') + 1;
    return WallClock.parse(text.substring(0, zone)).atZone(ZoneId.of(text.substring(zone)));
  }

  private String[] unsigned(int count) {
    String[] parts = text.substring(text.startsWith("-") ? 1 : 0).split("[- ]");
    if (parts.length != count) {
      throw new DateTimeException("not an interval: " + text);
    }
    return parts;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TemporalText && text.equals(((TemporalText) other).text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
