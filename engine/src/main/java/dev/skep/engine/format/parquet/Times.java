package dev.skep.engine.format.parquet;

import static java.util.Objects.requireNonNull;
import static org.apache.hadoop.hive.ql.io.parquet.write.DataWritableWriteSupport.WRITER_DATE_PROLEPTIC;
import static org.apache.hadoop.hive.ql.io.parquet.write.DataWritableWriteSupport.WRITER_TIMEZONE;

import dev.skep.engine.format.Calendars;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.io.parquet.read.DataWritableReadSupport;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The calendar and the time zone of one Parquet file's dates and timestamps, by its writer. */
final class Times {
  static final LocalDate GREGORIAN_START = LocalDate.of(1582, 10, 15);

  /** The days from 1 March of the Julian year 0 to 1970. */
  private static final int JULIAN_EPOCH_DAYS = 719_470;

  private final Footer footer;
  private final Configuration conf;
  private final Zones zones;

  /** Whether it may be Hive's or Spark 2's. All other writers count Gregorian days. */
  private final boolean maybeHives;

  /**
   * @param byFieldIds whether the table is one whose files keep to the format's specification
   */
  Times(Footer footer, Configuration conf, Zones zones, boolean byFieldIds) {
    this.zones = zones;
    this.footer = footer;
    this.conf = conf;
    maybeHives =
        !byFieldIds
            && !footer.writer().contains("trino")
            && (footer.writer().startsWith("parquet-mr")
                || footer.properties().containsKey(WRITER_TIMEZONE));
  }

  /** Whether a top-level column's dates are the same in either calendar. */
  boolean isModern(int column) {
    return new Bounds(footer).isAtLeast(column, GREGORIAN_START.toEpochDay());
  }

  String date(String sql) {
    String declared = footer.properties().get(WRITER_DATE_PROLEPTIC);
    boolean proleptic =
        declared != null
            ? Boolean.parseBoolean(declared)
            : sparkIsProleptic(false)
                .orElse(
                    !maybeHives
                        || HiveConf.getBoolVar(
                            conf, ConfVars.HIVE_PARQUET_DATE_PROLEPTIC_GREGORIAN_DEFAULT));
    return proleptic ? sql : fromHybridCalendar(sql);
  }

  /** Whether a column's timestamps are in UTC. Impala and others store local time as INT96. */
  boolean isInstant(Node node) {
    return isInt96(node)
        ? footer.writer().startsWith("parquet-mr")
            || !HiveConf.getBoolVar(conf, ConfVars.HIVE_PARQUET_TIMESTAMP_SKIP_CONVERSION)
        : !(logical(node) instanceof TimestampType type) || type.isIsAdjustedToUTC();
  }

  /** A timestamp in the zone that the file names, or else in the server's. */
  String timestamp(String sql, Node node) {
    String zone = footer.properties().get(WRITER_TIMEZONE);
    return !isInstant(node)
        ? stored(sql, node)
        : zones.fromUtc(
            stored(sql, node),
            zone == null ? ZoneId.systemDefault() : ZoneId.of(zone),
            isHybrid(node)
                && DataWritableReadSupport.getZoneConversionLegacy(footer.properties(), conf));
  }

  /** A timestamp in the zone that it is stored in. */
  String stored(String sql, Node node) {
    if (!isInt96(node) && !isHybrid(node)) {
      return held(
          unit(node).equals("ns")
              ? "epoch_ns(" + sql + ")"
              : "CAST(epoch_us(" + sql + ") AS HUGEINT) * 1000");
    }
    String date =
        (isInt96(node) ? "struct_extract(%s, 'date')" : "CAST(%s AS DATE)").formatted(sql);
    String nanos =
        (isInt96(node)
                ? "epoch_ns(struct_extract(%s, 'time'))"
                : "((epoch_us(%s) %% 86400000000 + 86400000000) %% 86400000000) * 1000")
            .formatted(sql);
    return held(
        "CAST("
            + days(isHybrid(node) ? fromHybridCalendar(date) : date)
            + " AS HUGEINT) * 86400000000000 + "
            + nanos);
  }

  /** The number that a date or timestamp is stored as. */
  static String number(String sql, Node node) throws IOException {
    if (isInt96(node)) {
      throw new IOException(
          "its column " + node.name() + " holds timestamps, but the table declares a number");
    }
    return node.is(ConvertedType.DATE) ? days(sql) : "epoch_" + unit(node) + "(" + sql + ")";
  }

  private boolean isHybrid(Node node) {
    return !sparkIsProleptic(isInt96(node)).orElse(!isInt96(node) || !maybeHives);
  }

  private Optional<Boolean> sparkIsProleptic(boolean int96) {
    return Calendars.sparkIsProleptic(footer.properties()::get, int96);
  }

  private static boolean isInt96(Node node) {
    return node.element().getType() == Type.INT96;
  }

  private static @Nullable TimestampType logical(Node node) {
    return node.is(LogicalType._Fields.TIMESTAMP)
        ? requireNonNull(node.element().getLogicalType()).getTIMESTAMP()
        : null;
  }

  private static String unit(Node node) {
    if (logical(node) instanceof TimestampType type) {
      return requireNonNull(type.getUnit()).isSetNANOS()
          ? "ns"
          : type.getUnit().isSetMILLIS() ? "ms" : "us";
    }
    return node.is(ConvertedType.TIMESTAMP_MILLIS) ? "ms" : "us";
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
