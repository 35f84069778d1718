package dev.skep.engine.format.avro;

import dev.skep.engine.format.Calendars;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.CalendarUtils;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZUtil;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.serde2.avro.AvroSerDe;
import org.jspecify.annotations.Nullable;

/**
 * The calendar and the time zone of one Avro file's dates and timestamps.
 *
 * @param legacy whether zones follow the rules of Hive 2, which differ for early years
 */
record Times(ZoneId zone, boolean legacy, boolean proleptic) {
  static Times of(UnaryOperator<@Nullable String> properties, Configuration conf) {
    String zone = properties.apply(AvroSerDe.WRITER_TIME_ZONE);
    boolean spark = Calendars.sparkIsProleptic(properties, false).orElse(false);
    return new Times(
        zone != null
            ? ZoneId.of(zone)
            : HiveConf.getBoolVar(conf, ConfVars.HIVE_AVRO_TIMESTAMP_SKIP_CONVERSION)
                ? ZoneOffset.UTC
                : ZoneId.systemDefault(),
        properties.apply(AvroSerDe.WRITER_ZONE_CONVERSION_LEGACY) instanceof String legacy
            ? Boolean.parseBoolean(legacy)
            : zone == null
                && !spark
                && HiveConf.getBoolVar(
                    conf, ConfVars.HIVE_AVRO_TIMESTAMP_LEGACY_CONVERSION_ENABLED),
        properties.apply(AvroSerDe.WRITER_PROLEPTIC) instanceof String proleptic
            ? Boolean.parseBoolean(proleptic)
            : spark || HiveConf.getBoolVar(conf, ConfVars.HIVE_AVRO_PROLEPTIC_GREGORIAN_DEFAULT));
  }

  Date date(int day) {
    return Date.ofEpochDay(proleptic ? day : CalendarUtils.convertDateToProleptic(day));
  }

  /** Without a logical type, the count is of milliseconds. */
  Timestamp timestamp(long count, String logicalType) {
    long perSecond =
        logicalType.endsWith("nanos")
            ? 1_000_000_000
            : logicalType.endsWith("micros") ? 1_000_000 : 1000;
    int nanos = (int) (Math.floorMod(count, perSecond) * (1_000_000_000 / perSecond));
    Timestamp time = Timestamp.ofEpochSecond(Math.floorDiv(count, perSecond), nanos);
    if (logicalType.startsWith("local-")) {
      return time;
    }
    if (!zone.normalized().equals(ZoneOffset.UTC)) {
      time = TimestampTZUtil.convertTimestampToZone(time, ZoneOffset.UTC, zone, legacy);
    }
    // Hive writes only milliseconds, so finer ones follow the specification.
    return proleptic || perSecond > 1000
        ? time
        : Timestamp.ofEpochMilli(CalendarUtils.convertTimeToProleptic(time.toEpochMilli()));
  }
}
