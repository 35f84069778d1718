package dev.skep.engine.format.parquet;

import static java.util.Objects.requireNonNull;
import static org.apache.hadoop.hive.ql.io.parquet.write.DataWritableWriteSupport.WRITER_DATE_PROLEPTIC;
import static org.apache.hadoop.hive.ql.io.parquet.write.DataWritableWriteSupport.WRITER_TIMEZONE;

import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.io.parquet.read.DataWritableReadSupport;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimestampType;

/** Hive's rules on the calendar and the time zone of one Parquet file's dates and timestamps. */
final class Times {
  private static final LocalDate GREGORIAN_START = LocalDate.of(1582, 10, 15);

  /** The days from 1 March of the Julian year 0 to 1970. */
  private static final int JULIAN_EPOCH_DAYS = 719_470;

  private final Footer footer;
  private final Configuration conf;
  private final Zones zones;

  Times(Footer footer, Configuration conf, Zones zones) {
    this.zones = zones;
    this.footer = footer;
    this.conf = conf;
  }

  /** Whether a top-level column's dates are the same in either calendar. */
  boolean isModern(String column) {
    return footer.isAtLeast(column, (int) GREGORIAN_START.toEpochDay());
  }

  String date(String sql) {
    String declared = footer.properties().get(WRITER_DATE_PROLEPTIC);
    boolean proleptic =
        declared != null
            ? Boolean.parseBoolean(declared)
            : HiveConf.getBoolVar(conf, ConfVars.HIVE_PARQUET_DATE_PROLEPTIC_GREGORIAN_DEFAULT);
    return proleptic ? sql : fromHybridCalendar(sql);
  }

  String int96(String sql) {
    String days = days(fromHybridCalendar("struct_extract(" + sql + ", 'date')"));
    String nanos = "epoch_ns(struct_extract(" + sql + ", 'time'))";
    String stored = held("CAST(" + days + " AS HUGEINT) * 86400000000000 + " + nanos);
    // Impala and others store local time.
    if (!footer.writer().startsWith("parquet-mr")
        && HiveConf.getBoolVar(conf, ConfVars.HIVE_PARQUET_TIMESTAMP_SKIP_CONVERSION)) {
      return stored;
    }
    String zone = footer.properties().get(WRITER_TIMEZONE);
    return zones.fromUtc(
        stored,
        zone == null ? ZoneId.systemDefault() : ZoneId.of(zone),
        DataWritableReadSupport.getZoneConversionLegacy(footer.properties(), conf));
  }

  String int64(String sql, SchemaElement element) {
    LogicalType logical = element.getLogicalType();
    TimestampType type = logical == null ? null : logical.getTIMESTAMP();
    String stored =
        held(
            type != null && requireNonNull(type.getUnit()).isSetNANOS()
                ? "epoch_ns(" + sql + ")"
                : "CAST(epoch_us(" + sql + ") AS HUGEINT) * 1000");
    return type == null || type.isIsAdjustedToUTC()
        ? zones.fromUtc(stored, ZoneId.systemDefault(), false)
        : stored;
  }

  /** The date whose Gregorian name is the name that an early day has in the Julian calendar. */
  private static String fromHybridCalendar(String date) {
    String year = "((4 * (" + days(date) + " + " + JULIAN_EPOCH_DAYS + ") + 3) // 1461)";
    return "CASE WHEN %1$s < DATE '%2$s' THEN %1$s - CAST(%3$s // 100 - %3$s // 400 - 2 AS INTEGER) ELSE %1$s END"
        .formatted(date, GREGORIAN_START, year);
  }

  private static String days(String date) {
    return "(" + date + " - DATE '1970-01-01')";
  }

  private static String held(String nanos) {
    return "TRY_CAST(" + nanos + " AS DECIMAL(21,0))";
  }
}
