package dev.skep.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class WallClockTest {
  @Test
  void readsEveryDayAndNanosecondOfHivesRange() {
    Random random = new Random(1);
    long first = LocalDate.of(1, 1, 1).toEpochDay();
    int days = (int) (LocalDate.of(9999, 12, 31).toEpochDay() - first + 1);
    for (int round = 0; round < 10_000; round++) {
      LocalDate date = LocalDate.ofEpochDay(first + random.nextInt(days));
      LocalDateTime time =
          date.atTime(LocalTime.ofSecondOfDay(random.nextInt(86_400)))
              .withNano(random.nextInt(1_000_000_000) / (int) Math.pow(10, random.nextInt(10)));
      assertThat(WallClock.parse(date.toString())).isEqualTo(date.atStartOfDay());
      assertThat(WallClock.parse(time.toString().replace('T', ' '))).isEqualTo(time);
    }
    assertThatThrownBy(() -> WallClock.parse("2023-02-29")).isInstanceOf(DateTimeException.class);
  }

  @Test
  void keepsEachFieldInAnyZoneAndCentury() {
    for (String zone : List.of("UTC", "Asia/Kolkata", "America/Los_Angeles")) {
      Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone(zone));
      for (String text :
          List.of("0001-01-01", "1582-10-04 23:59:59.5", "9999-12-31 23:59:59.000000001")) {
        LocalDateTime time = WallClock.parse(text);
        Timestamp moment = WallClock.toTimestamp(time, calendar);
        assertThat(WallClock.of(moment.getTime(), moment.getNanos(), calendar)).isEqualTo(time);
      }
    }
  }
}
