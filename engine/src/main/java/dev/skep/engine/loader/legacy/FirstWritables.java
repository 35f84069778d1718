package dev.skep.engine.loader.legacy;

import java.sql.Date;
import java.sql.Timestamp;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.util.TimestampUtils;
import org.apache.hadoop.hive.serde2.io.DateWritable;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.TimestampWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@code DateWritable} and {@code TimestampWritable} that their successors lack, or
 * have with another meaning: these count from 1970 in the JVM's time zone, and those in UTC.
 * Rewritten classes call them, with the receiver as the first argument.
 */
@SuppressWarnings("deprecation")
public final class FirstWritables {
  private FirstWritables() {}

  public static Date get(DateWritableV2 date, boolean doesTimeMatter) {
    return first(date).get(doesTimeMatter);
  }

  public static long getTimeInSeconds(DateWritableV2 date) {
    return first(date).getTimeInSeconds();
  }

  public static Date timeToDate(long seconds) {
    return DateWritable.timeToDate(seconds);
  }

  public static long daysToMillis(int days) {
    return DateWritable.daysToMillis(days);
  }

  public static long daysToMillis(int days, boolean doesTimeMatter) {
    return DateWritable.daysToMillis(days, doesTimeMatter);
  }

  public static int millisToDays(long millis) {
    return DateWritable.millisToDays(millis);
  }

  public static long getSeconds(TimestampWritableV2 timestamp) {
    return first(timestamp).getSeconds();
  }

  public static double getDouble(TimestampWritableV2 timestamp) {
    return first(timestamp).getDouble();
  }

  public static void setTime(TimestampWritableV2 timestamp, long millis) {
    timestamp.set(
        (org.apache.hadoop.hive.common.type.Timestamp) LegacyValues.toHive(new Timestamp(millis)));
  }

  public static Timestamp longToTimestamp(long time, boolean inSeconds) {
    return TimestampWritable.longToTimestamp(time, inSeconds);
  }

  public static @Nullable Timestamp floatToTimestamp(float seconds) {
    return TimestampUtils.doubleToTimestamp(seconds);
  }

  public static @Nullable Timestamp doubleToTimestamp(double seconds) {
    return TimestampUtils.doubleToTimestamp(seconds);
  }

  public static @Nullable Timestamp decimalToTimestamp(HiveDecimal seconds) {
    return TimestampUtils.decimalToTimestamp(seconds);
  }

  private static DateWritable first(DateWritableV2 date) {
    return new DateWritable(date.getDays());
  }

  private static TimestampWritable first(TimestampWritableV2 timestamp) {
    return new TimestampWritable((Timestamp) LegacyValues.toSql(timestamp.getTimestamp()));
  }
}
