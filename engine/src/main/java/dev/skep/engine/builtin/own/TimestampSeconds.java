package dev.skep.engine.builtin.own;

import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.jspecify.annotations.Nullable;

/**
 * A timestamp as the seconds since 1970-01-01 00:00:00, which undoes the cast of a number to a
 * timestamp. Hive 4's casts shift it by the session's zone, but only in plans without vectors.
 */
@SuppressWarnings("deprecation")
public final class TimestampSeconds {
  private TimestampSeconds() {}

  /** Rounded down. */
  public static final class Whole extends UDF {
    public @Nullable Long evaluate(@Nullable TimestampWritableV2 time) {
      return time == null ? null : time.getSeconds();
    }
  }

  /** With the fraction. */
  public static final class Fractional extends UDF {
    public @Nullable Double evaluate(@Nullable TimestampWritableV2 time) {
      return time == null ? null : time.getDouble();
    }
  }
}
