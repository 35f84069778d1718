package dev.skep.engine.builtin;

import static dev.skep.engine.builtin.Rendering.strict;
import static dev.skep.engine.builtin.Rendering.unless;

import com.google.common.collect.ImmutableMap;
import dev.skep.engine.builtin.Renderings.Rule;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.ql.udf.UDFDayOfMonth;
import org.apache.hadoop.hive.ql.udf.UDFMonth;
import org.apache.hadoop.hive.ql.udf.UDFYear;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDate;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateAdd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateDiff;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateSub;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFQuarter;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFTimestamp;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToDate;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.jspecify.annotations.Nullable;

/**
 * Functions on dates. DuckDB divides the wide numbers that hold timestamps slower than Java does.
 */
final class DateRenderings {
  /** The two calendars name the years before 1 and after 9999 differently. */
  static final String UNUSUAL_YEAR = "$0 NOT BETWEEN DATE '0001-01-01' AND DATE '9999-12-31'";

  private static final long NANOS_PER_DAY = TimeUnit.DAYS.toNanos(1);

  /** A shift by fewer days cannot leave the range of DuckDB's dates. */
  private static final long MAX_DAYS_ADDED = 1_000_000;

  private DateRenderings() {}

  static Map<Class<?>, Rule> rules() {
    return ImmutableMap.<Class<?>, Rule>builder()
        .put(UDFYear.class, DateRenderings::year)
        .put(GenericUDFQuarter.class, onDay("CAST(quarter(%s) AS INTEGER)"))
        .put(UDFMonth.class, onDay("CAST(month(%s) AS INTEGER)"))
        .put(UDFDayOfMonth.class, onDay("CAST(day(%s) AS INTEGER)"))
        .put(GenericUDFDate.class, onDay("%s"))
        .put(GenericUDFToDate.class, onDay("%s"))
        .put(GenericUDFTimestamp.class, DateRenderings::midnight)
        .put(GenericUDFDateAdd.class, shift("+"))
        .put(GenericUDFDateSub.class, shift("-"))
        .put(GenericUDFDateDiff.class, DateRenderings::difference)
        .buildOrThrow();
  }

  private static @Nullable String day(Site call, int argument) {
    return call.is(argument, PrimitiveCategory.DATE) ? "$" + argument : null;
  }

  private static Rule onDay(String template) {
    return call -> day(call, 0) instanceof String day ? strict(template.replace("%s", day)) : null;
  }

  private static @Nullable Rendering year(Site call) {
    return call.is(0, PrimitiveCategory.DATE)
        ? unless("$0 < DATE '0001-01-01'", "CAST(year($0) AS INTEGER)")
        : null;
  }

  private static @Nullable Rendering midnight(Site call) {
    return call.is(0, PrimitiveCategory.DATE)
        ? unless(
            UNUSUAL_YEAR,
            "CAST(CAST($0 - DATE '1970-01-01' AS HUGEINT) * %d AS %s)"
                .formatted(NANOS_PER_DAY, call.resultSql()))
        : null;
  }

  private static Rule shift(String operator) {
    return call ->
        day(call, 0) instanceof String day
                && call.whole(1) instanceof Long days
                && Math.abs(days) < MAX_DAYS_ADDED
            ? strict(day + " " + operator + " (" + days + ")")
            : null;
  }

  private static @Nullable Rendering difference(Site call) {
    return day(call, 0) instanceof String first && day(call, 1) instanceof String second
        ? strict("CAST(" + first + " - " + second + " AS INTEGER)")
        : null;
  }
}
