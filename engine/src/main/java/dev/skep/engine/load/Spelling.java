package dev.skep.engine.load;

import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which people's programs write values, and how each becomes Hive's own. */
enum Spelling {
  DECIMAL_POINT("numbers as in 1,234.5"),
  DECIMAL_COMMA("numbers as in 1.234,5"),
  DAY_FIRST("dates"),
  MONTH_FIRST("dates with the month first"),
  YES_OR_NO("yes and no"),
  HIVE("values without their blanks");

  private static final String NUMBER =
      "([-+\u2212(]?)(\\d{0,400}|[1-9]\\d{0,2}(?:[%s'\u2019\\h]\\d{3}){1,20})(?:[%s](\\d{1,400}))?([eE][-+]?\\d{1,3})?([-)]?)";
  private static final Pattern POINTED = Pattern.compile(NUMBER.formatted(",", "."));
  private static final Pattern COMMAED = Pattern.compile(NUMBER.formatted(".", ","));
  private static final List<String> PLAIN_DAYS =
      List.of(
          "uuuu-M-d",
          "uuuu/M/d",
          "uuuu.M.d",
          "d.M.uuuu",
          "d[.] MMM uuuu",
          "d[.] MMMM uuuu",
          "d-MMM-uuuu",
          "MMM d[,] uuuu",
          "MMMM d[,] uuuu");
  private static final List<DateTimeFormatter> DAY_FIRST_FORMATS = formats("d/M/uuuu", "d-M-uuuu");
  private static final List<DateTimeFormatter> MONTH_FIRST_FORMATS =
      formats("M/d/uuuu", "M-d-uuuu");

  private final String description;

  Spelling(String description) {
    this.description = description;
  }

  /** Those that a type's values may have, with Hive's own or the nearest to it first. */
  static List<Spelling> of(String type) {
    return switch (type.replaceFirst("\\(.*", "")) {
      case "tinyint", "smallint", "int", "bigint", "float", "double", "decimal" ->
          List.of(DECIMAL_POINT, DECIMAL_COMMA);
      case "date", "timestamp" -> List.of(DAY_FIRST, MONTH_FIRST);
      case "boolean" -> List.of(YES_OR_NO);
      default -> List.of(HIVE);
    };
  }

  String description() {
    return description;
  }

  /** Null if the text is not spelled in this way. */
  @Nullable String toHive(String text) {
    return switch (this) {
      case DECIMAL_POINT -> number(POINTED, text);
      case DECIMAL_COMMA -> number(COMMAED, text);
      case DAY_FIRST -> time(DAY_FIRST_FORMATS, text);
      case MONTH_FIRST -> time(MONTH_FIRST_FORMATS, text);
      case YES_OR_NO ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "yes", "y", "t", "1" -> "true";
            case "no", "n", "f", "0" -> "false";
            default -> null;
          };
      case HIVE -> null;
    };
  }

  private static @Nullable String number(Pattern pattern, String text) {
    Matcher number = pattern.matcher(text);
    if (!number.matches()) {
      return text.matches("(?i)-?inf")
          ? text.replaceFirst("(?i)inf", "Infinity")
          : text.equals("nan") ? "NaN" : null;
    }
    String sign = number.group(1) + number.group(5);
    if (!sign.matches("[-+\u2212]?|\\(\\)")
        || (number.group(2).isEmpty() && number.group(3) == null)) {
      return null;
    }
    var value =
        new BigDecimal(
            number.group(2).replaceAll("\\D", "")
                + "."
                + Objects.requireNonNullElse(number.group(3), "")
                + Objects.requireNonNullElse(number.group(4), ""));
    return (sign.isEmpty() || sign.equals("+") ? value : value.negate())
        .stripTrailingZeros()
        .toPlainString();
  }

  /** A time that has an offset becomes that of UTC. */
  private static @Nullable String time(List<DateTimeFormatter> formats, String text) {
    for (DateTimeFormatter format : formats) {
      var position = new ParsePosition(0);
      if (format.parseUnresolved(text, position) != null && position.getIndex() == text.length()) {
        try {
          TemporalAccessor parsed = format.parse(text);
          if (parsed.query(TemporalQueries.localTime()) == null) {
            return LocalDate.from(parsed).toString();
          }
          ZoneOffset offset = parsed.query(TemporalQueries.offset());
          LocalDateTime time =
              LocalDateTime.from(parsed)
                  .minusSeconds(offset == null ? 0 : offset.getTotalSeconds());
          return time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME).replace('T', ' ');
        } catch (DateTimeException _) {
          // No such day, at least in this order.
        }
      }
    }
    return null;
  }

  private static List<DateTimeFormatter> formats(String... ownDays) {
    return Stream.concat(Stream.of(ownDays), PLAIN_DAYS.stream())
        .flatMap(day -> Stream.of("", "h:mm[:ss][ ]a", "H:mm[:ss]").map(time -> format(day, time)))
        .toList();
  }

  private static DateTimeFormatter format(String day, String time) {
    var format = new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(day);
    if (!time.isEmpty()) {
      format
          .appendPattern("[,][ ]['T']" + time)
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .optionalEnd()
          .appendPattern("[ ][XXX][X]['UTC']");
    }
    return format.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }
}
