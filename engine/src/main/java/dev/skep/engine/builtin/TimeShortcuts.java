package dev.skep.engine.builtin;

import static dev.skep.engine.value.PlainValues.OTHER;

import com.google.common.collect.ImmutableMap;
import dev.skep.engine.builtin.Shortcuts.Rule;
import dev.skep.engine.value.PlainValues;
import dev.skep.engine.value.QuickText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.udf.UDFDayOfMonth;
import org.apache.hadoop.hive.ql.udf.UDFDayOfWeek;
import org.apache.hadoop.hive.ql.udf.UDFHour;
import org.apache.hadoop.hive.ql.udf.UDFMinute;
import org.apache.hadoop.hive.ql.udf.UDFMonth;
import org.apache.hadoop.hive.ql.udf.UDFSecond;
import org.apache.hadoop.hive.ql.udf.UDFWeekOfYear;
import org.apache.hadoop.hive.ql.udf.UDFYear;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFAddMonths;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDate;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateAdd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateDiff;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateFormat;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateSub;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFFromUnixTime;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFFromUtcTimestamp;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLastDay;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFQuarter;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFTimestamp;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToDate;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToString;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToUnixTimeStamp;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToUtcTimestamp;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFTrunc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUnixTimeStamp;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Functions on timestamps, and on the texts in which most tables hold their dates and times. */
final class TimeShortcuts {
  private static final int DAY = 86_400;
  private static final int MAX_MONTHS = 100_000;

  /** From here to the last second, all of Hive's calendars and formatters agree with Java's. */
  private static final long FIRST_SECOND = LocalDate.of(1901, 1, 1).toEpochDay() * DAY;

  private static final long LAST_SECOND = LocalDate.of(9999, 1, 1).toEpochDay() * DAY;

  /** Those whose first argument is a date, a time or its text. */
  private static final Map<Class<?>, Rule> RULES =
      ImmutableMap.<Class<?>, Rule>builder()
          .put(UDFYear.class, calendar(LocalDate::getYear))
          .put(GenericUDFQuarter.class, calendar(day -> (day.getMonthValue() + 2) / 3))
          .put(UDFMonth.class, calendar(LocalDate::getMonthValue))
          .put(UDFDayOfMonth.class, calendar(LocalDate::getDayOfMonth))
          .put(UDFWeekOfYear.class, calendar(day -> day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)))
          .put(UDFDayOfWeek.class, calendar(day -> day.getDayOfWeek().getValue() % 7 + 1))
          .put(GenericUDFLastDay.class, (_, _) -> dayText(TimeShortcuts::lastDay))
          .put(GenericUDFTrunc.class, (call, _) -> truncated(call))
          .put(GenericUDFAddMonths.class, (call, _) -> addMonths(call))
          .put(
              GenericUDFToString.class,
              (call, _) -> call.is(0, PrimitiveCategory.TIMESTAMP) ? timeText() : null)
          .put(UDFHour.class, number(second -> Math.floorMod(second, DAY) / 3600))
          .put(UDFMinute.class, number(second -> Math.floorMod(second, 3600) / 60))
          .put(UDFSecond.class, number(second -> Math.floorMod(second, 60)))
          .put(GenericUDFDate.class, (_, _) -> day(0))
          .put(GenericUDFToDate.class, (_, _) -> day(0))
          .put(GenericUDFDateAdd.class, (call, _) -> shiftedDay(call, 1))
          .put(GenericUDFDateSub.class, (call, _) -> shiftedDay(call, -1))
          .put(GenericUDFDateDiff.class, (call, _) -> isTime(call, 1) ? difference() : null)
          .put(GenericUDFTimestamp.class, (_, _) -> timestamp(second -> second))
          .put(GenericUDFUnixTimeStamp.class, TimeShortcuts::unixTime)
          .put(GenericUDFToUnixTimeStamp.class, TimeShortcuts::unixTime)
          .put(GenericUDFDateFormat.class, TimeShortcuts::format)
          .put(GenericUDFFromUtcTimestamp.class, (call, _) -> shiftedZone(call, true))
          .put(GenericUDFToUtcTimestamp.class, (call, _) -> shiftedZone(call, false))
          .buildOrThrow();

  private TimeShortcuts() {}

  static Map<Class<?>, Rule> rules() {
    ImmutableMap.Builder<Class<?>, Rule> rules = ImmutableMap.builder();
    RULES.forEach(
        (builtin, rule) ->
            rules.put(
                builtin,
                (call, conf) ->
                    call.count() > 0 && isTime(call, 0) ? rule.apply(call, conf) : null));
    return rules.put(GenericUDFFromUnixTime.class, TimeShortcuts::fromUnixTime).buildOrThrow();
  }

  private static boolean isTime(Site call, int argument) {
    return call.is(argument, PrimitiveCategory.STRING)
        || call.is(argument, PrimitiveCategory.DATE)
        || call.is(argument, PrimitiveCategory.TIMESTAMP);
  }

  private static Rule calendar(ToIntFunction<LocalDate> field) {
    return number(second -> field.applyAsInt(LocalDate.ofEpochDay(Math.floorDiv(second, DAY))));
  }

  private static Rule number(LongUnaryOperator ofSecond) {
    return (_, _) -> {
      IntWritable result = new IntWritable();
      return arguments -> {
        long second = second(arguments[0].get());
        if (second == OTHER) {
          return null;
        }
        result.set((int) ofSecond.applyAsLong(second));
        return result;
      };
    };
  }

  private static @Nullable Shortcut shiftedDay(Site call, int sign) {
    return call.whole(1) instanceof Long days ? day(sign * days.intValue()) : null;
  }

  private static Shortcut day(int added) {
    DateWritableV2 result = new DateWritableV2();
    return arguments -> {
      long second = second(arguments[0].get());
      if (second == OTHER) {
        return null;
      }
      result.set((int) Math.floorDiv(second, DAY) + added);
      return result;
    };
  }

  private static @Nullable Shortcut truncated(Site call) {
    return switch (call.count() == 2 ? call.constant(1) : null) {
      case "MONTH", "MON", "MM" -> dayText(day -> day.withDayOfMonth(1));
      case "QUARTER", "Q" -> dayText(day -> day.with(IsoFields.DAY_OF_QUARTER, 1));
      case "YEAR", "YYYY", "YY" -> dayText(day -> day.withDayOfYear(1));
      case null, default -> null;
    };
  }

  /** A month's last day stays one. */
  private static @Nullable Shortcut addMonths(Site call) {
    return call.count() == 2
            && call.whole(1) instanceof Long months
            && Math.abs(months) < MAX_MONTHS
        ? dayText(
            day ->
                day.equals(lastDay(day)) ? lastDay(day.plusMonths(months)) : day.plusMonths(months))
        : null;
  }

  private static LocalDate lastDay(LocalDate day) {
    return day.withDayOfMonth(day.lengthOfMonth());
  }

  private static Shortcut dayText(UnaryOperator<LocalDate> change) {
    TimePattern pattern = Objects.requireNonNull(TimePattern.of("yyyy-MM-dd"));
    Text result = new QuickText();
    return arguments -> {
      long second = second(arguments[0].get());
      long changed =
          second < 0 ? OTHER : change.apply(LocalDate.ofEpochDay(second / DAY)).toEpochDay() * DAY;
      return changed < FIRST_SECOND || changed > LAST_SECOND
          ? null
          : pattern.format(changed, result);
    };
  }

  private static Shortcut timeText() {
    TimePattern pattern = Objects.requireNonNull(TimePattern.of(TimePattern.USUAL));
    Text result = new QuickText();
    return arguments -> {
      Object value = arguments[0].get();
      long second = second(value);
      return second == OTHER || nanos(value) != 0 ? null : pattern.format(second, result);
    };
  }

  private static Shortcut difference() {
    IntWritable result = new IntWritable();
    return arguments -> {
      long end = second(arguments[0].get());
      long start = second(arguments[1].get());
      if (end == OTHER || start == OTHER) {
        return null;
      }
      result.set((int) (Math.floorDiv(end, DAY) - Math.floorDiv(start, DAY)));
      return result;
    };
  }

  private static Shortcut timestamp(LongUnaryOperator shift) {
    TimestampWritableV2 result = new TimestampWritableV2();
    return arguments -> {
      Object value = arguments[0].get();
      long second = second(value);
      long shifted = second == OTHER ? OTHER : shift.applyAsLong(second);
      if (shifted == OTHER) {
        return null;
      }
      result.set(Timestamp.ofEpochSecond(shifted, (int) nanos(value)));
      return result;
    };
  }

  private static @Nullable Shortcut shiftedZone(Site call, boolean fromUtc) {
    if (!(call.constant(1) instanceof String name)) {
      return null;
    }
    ZoneRules rules;
    try {
      rules = ZoneId.of(name, ZoneId.SHORT_IDS).getRules();
    } catch (DateTimeException e) {
      return null;
    }
    return timestamp(fromUtc ? second -> fromUtc(second, rules) : second -> toUtc(second, rules));
  }

  /** The pattern that is the second argument, or else the usual one. */
  private static @Nullable TimePattern pattern(Site call) {
    return call.count() == 1
        ? TimePattern.of(TimePattern.USUAL)
        : call.isString(1) ? TimePattern.of(call.constant(1)) : null;
  }

  private static @Nullable Shortcut format(Site call, HiveConf conf) {
    if (!(pattern(call) instanceof TimePattern pattern)) {
      return null;
    }
    ZoneRules rules = conf.getLocalTimeZone().getRules();
    Text result = new QuickText();
    return arguments -> {
      long local = second(arguments[0].get());
      return local < DAY || toUtc(local, rules) == OTHER ? null : pattern.format(local, result);
    };
  }

  private static @Nullable Shortcut fromUnixTime(Site call, HiveConf conf) {
    if (!(pattern(call) instanceof TimePattern pattern)) {
      return null;
    }
    ZoneRules rules = conf.getLocalTimeZone().getRules();
    Text result = new QuickText();
    return arguments -> {
      Object value = arguments[0].get();
      long second =
          value instanceof LongWritable wide
              ? wide.get()
              : value instanceof IntWritable narrow ? narrow.get() : OTHER;
      return second < 0 || second > LAST_SECOND
          ? null
          : pattern.format(fromUtc(second, rules), result);
    };
  }

  private static @Nullable Shortcut unixTime(Site call, HiveConf conf) {
    // The strict style wants an era beside the year.
    if (!(pattern(call) instanceof TimePattern pattern)
        || !pattern.canParse()
        || conf.getVar(HiveConf.ConfVars.HIVE_DATETIME_RESOLVER_STYLE).equalsIgnoreCase("strict")) {
      return null;
    }
    ZoneRules rules = conf.getLocalTimeZone().getRules();
    LongWritable result = new LongWritable();
    return arguments -> {
      Object value = arguments[0].get();
      long local = value instanceof Text text ? pattern.parse(text) : second(value);
      // Before 1970, Hive's two formatters take offsets from different tables.
      long second = local < 0 || local > LAST_SECOND ? OTHER : toUtc(local, rules);
      if (second == OTHER) {
        return null;
      }
      result.set(second);
      return result;
    };
  }

  private static long fromUtc(long second, ZoneRules rules) {
    return second + rules.getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
  }

  /** {@code OTHER} where a change of the clocks skips or repeats this time. */
  private static long toUtc(long local, ZoneRules rules) {
    if (rules.isFixedOffset()) {
      return local - fromUtc(0, rules);
    }
    List<ZoneOffset> offsets =
        rules.getValidOffsets(LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC));
    return offsets.size() == 1 ? local - offsets.getFirst().getTotalSeconds() : OTHER;
  }

  /** The seconds since 1970 of a usual date or time, with no zone; else {@code OTHER}. */
  private static long second(@Nullable Object value) {
    long second = OTHER;
    if (value instanceof Text text) {
      second = parse(text);
    } else if (value instanceof TimestampWritableV2 timestamp) {
      second = timestamp.getSeconds();
    } else if (value instanceof DateWritableV2 date) {
      second = (long) date.getDays() * DAY;
    }
    return second < FIRST_SECOND || second > LAST_SECOND ? OTHER : second;
  }

  private static long parse(Text text) {
    if (text.getLength() == PlainValues.DATE_LENGTH) {
      long day = PlainValues.epochDay(text.getBytes(), 0);
      return day == OTHER ? OTHER : day * DAY;
    }
    return text.getLength() < PlainValues.TIMESTAMP_LENGTH || nanos(text) == OTHER
        ? OTHER
        : PlainValues.epochSecond(text.getBytes(), 0);
  }

  private static long nanos(@Nullable Object value) {
    if (value instanceof Text text && text.getLength() > PlainValues.TIMESTAMP_LENGTH) {
      return PlainValues.nanos(text.getBytes(), PlainValues.TIMESTAMP_LENGTH, text.getLength());
    }
    return value instanceof TimestampWritableV2 timestamp ? timestamp.getNanos() : 0;
  }
}
