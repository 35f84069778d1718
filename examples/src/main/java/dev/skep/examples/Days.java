package dev.skep.examples;

import dev.skep.sdk.Table;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A table function on the SDK. */
public final class Days {
  private Days() {}

  /** Its public fields become the columns, as a record's components would. */
  public static final class Day {
    public final LocalDate day;
    public final boolean weekend;

    Day(LocalDate day) {
      this.day = day;
      this.weekend = day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
    }
  }

  @Table(name = "each_day", description = "_FUNC_(first, last) - A row for each day of a period")
  public static Stream<Day> between(LocalDate first, LocalDate last) {
    return LongStream.rangeClosed(0, ChronoUnit.DAYS.between(first, last))
        .mapToObj(offset -> new Day(first.plusDays(offset)));
  }
}
