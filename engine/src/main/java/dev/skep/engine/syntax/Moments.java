package dev.skep.engine.syntax;

import java.time.DateTimeException;
import org.apache.hadoop.hive.common.type.TimestampTZUtil;
import org.apache.hadoop.hive.conf.HiveConf;

/** Reads the points in time by which statements name a table's snapshots. */
public final class Moments {
  private Moments() {}

  /** The milliseconds since 1970. A time without a zone is in the session's. */
  public static long millis(String text, HiveConf conf) {
    try {
      return TimestampTZUtil.parse(text, conf.getLocalTimeZone()).toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw Syntax.invalid("'" + text + "' is no time such as '2026-01-31 12:00:00'");
    }
  }
}
