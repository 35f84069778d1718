package dev.skep.engine.loader.legacy;

import java.lang.reflect.Array;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * Conversions that rewritten classes call. Both ways keep the date and time as they read on a wall
 * clock, and pass any other value through.
 */
public final class LegacyValues {
  private LegacyValues() {}

  public static @Nullable Object toHive(@Nullable Object value) {
    if (value instanceof java.sql.Timestamp timestamp) {
      LocalDateTime time = timestamp.toLocalDateTime();
      return Timestamp.ofEpochSecond(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
    }
    if (value instanceof java.sql.Date date) {
      return Date.ofEpochDay((int) date.toLocalDate().toEpochDay());
    }
    return value;
  }

  public static @Nullable Object toSql(@Nullable Object value) {
    if (value instanceof Timestamp timestamp) {
      return java.sql.Timestamp.valueOf(
          LocalDateTime.ofEpochSecond(
              timestamp.toEpochSecond(), timestamp.getNanos(), ZoneOffset.UTC));
    }
    if (value instanceof Date date) {
      return java.sql.Date.valueOf(LocalDate.ofEpochDay(date.toEpochDay()));
    }
    return value;
  }

  /** An array of dates or timestamps as one of {@code component}, which is of the other family. */
  public static @Nullable Object toArray(@Nullable Object array, Class<?> component) {
    if (!(array instanceof Object[] values)) {
      return null;
    }
    boolean sql = java.util.Date.class.isAssignableFrom(component);
    Object converted = Array.newInstance(component, values.length);
    for (int i = 0; i < values.length; i++) {
      Array.set(converted, i, sql ? toSql(values[i]) : toHive(values[i]));
    }
    return converted;
  }

  @SuppressWarnings("NonApiType")
  public static <T> @Nullable ArrayList<T> toArrayList(@Nullable List<T> list) {
    return list == null || list instanceof ArrayList ? (ArrayList<T>) list : new ArrayList<>(list);
  }
}
