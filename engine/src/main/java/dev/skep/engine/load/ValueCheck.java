package dev.skep.engine.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Fields;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.PlainValues;
import dev.skep.model.TableColumn;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Whether a field is a value of its column. The usual spellings are checked in place, and the rest
 * by Hive's own parsers, apart from what those read as something else: 1.234 as the integer 1, or
 * 31-01-2024 as a date in the year 31. For one thread.
 */
final class ValueCheck {
  private static final Pattern WHOLE = Pattern.compile("[^.]*+(\\.(?!000$)0*)?");
  private static final Pattern DAY = Pattern.compile("\\s*(\\d{4})-(\\d\\d?)-(\\d\\d?)([ T].*)?");

  private interface Rule {
    boolean accepts(byte[] text, int start, int end);
  }

  private static final Rule ANY = (_, _, _) -> true;

  private final TableFormat format;
  private final Configuration conf;
  private final LazySerDeParameters parameters;
  private final Rule rule;

  ValueCheck(TableFormat format, Configuration conf, TableColumn column) {
    this.format = format;
    this.conf = conf;
    this.parameters = fields(column.type().name()).parameters();
    this.rule = rule(Types.of(column.type()), 1);
  }

  boolean accepts(byte[] text, int start, int end) {
    return rule.accepts(text, start, end);
  }

  boolean isText() {
    return rule.equals(ANY);
  }

  /**
   * @param level which of the table's separators divides a value of this type
   */
  private Rule rule(TypeInfo type, int level) {
    Rule strict =
        switch (type) {
          case PrimitiveTypeInfo primitive -> primitive(primitive);
          case ListTypeInfo list -> repeated(rule(list.getListElementTypeInfo(), level + 1), level);
          case MapTypeInfo map ->
              repeated(
                  record(
                      List.of(
                          rule(map.getMapKeyTypeInfo(), level + 2),
                          rule(map.getMapValueTypeInfo(), level + 2)),
                      level + 1,
                      2),
                  level);
          case StructTypeInfo struct ->
              record(
                  struct.getAllStructFieldTypeInfos().stream()
                      .map(field -> rule(field, level + 1))
                      .toList(),
                  level,
                  Integer.MAX_VALUE);
          default -> ANY;
        };
    byte[] nullText = parameters.getNullSequence().copyBytes();
    return strict.equals(ANY)
        ? ANY
        : (text, start, end) ->
            start == end
                || Arrays.equals(text, start, end, nullText, 0, nullText.length)
                || strict.accepts(text, start, end);
  }

  private Rule repeated(Rule item, int level) {
    Cells cells = cells(level, Integer.MAX_VALUE);
    return (text, start, end) -> {
      cells.split(text, start, end);
      for (int i = 0; i < cells.count(); i++) {
        if (!item.accepts(text, cells.start(i), cells.end(i))) {
          return false;
        }
      }
      return true;
    };
  }

  /**
   * @param limit the most members, of which the last takes the rest, as the value of a map does
   */
  private Rule record(List<Rule> members, int level, int limit) {
    Cells cells = cells(level, limit);
    return (text, start, end) -> {
      cells.split(text, start, end);
      for (int i = 0; i < Math.min(cells.count(), members.size()); i++) {
        if (!members.get(i).accepts(text, cells.start(i), cells.end(i))) {
          return false;
        }
      }
      return true;
    };
  }

  private Cells cells(int level, int limit) {
    byte[] separators = parameters.getSeparators();
    return new Cells(
        new Dialect(
            level < separators.length ? separators[level] : Dialect.NONE,
            parameters.isEscaped() ? parameters.getEscapeChar() : Dialect.NONE,
            Dialect.NONE,
            limit));
  }

  private Rule primitive(PrimitiveTypeInfo type) {
    return switch (type.getPrimitiveCategory()) {
      case BYTE -> integer(type, Byte.MAX_VALUE);
      case SHORT -> integer(type, Short.MAX_VALUE);
      case INT -> integer(type, Integer.MAX_VALUE);
      case LONG -> integer(type, Long.MAX_VALUE);
      case FLOAT, DOUBLE ->
          either(
              (text, start, end) -> !Double.isNaN(PlainValues.real(text, start, end)), hive(type));
      case DECIMAL -> decimal((DecimalTypeInfo) type);
      case DATE -> either(ValueCheck::isPlainDate, both(hive(type), ValueCheck::beginsWithDay));
      case TIMESTAMP ->
          format.settings().containsKey("timestamp.formats")
              ? hive(type)
              : either(ValueCheck::isPlainTimestamp, both(hive(type), ValueCheck::beginsWithDay));
      case BOOLEAN, TIMESTAMPLOCALTZ, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH -> hive(type);
      default -> ANY;
    };
  }

  private Rule integer(PrimitiveTypeInfo type, long most) {
    Rule plain =
        (text, start, end) -> {
          long value = PlainValues.integer(text, start, end);
          return value != PlainValues.OTHER && Math.abs(value) <= most;
        };
    return either(plain, both(hive(type), matches(WHOLE)));
  }

  private static Rule matches(Pattern pattern) {
    return (text, start, end) ->
        pattern.matcher(new String(text, start, end - start, UTF_8)).matches();
  }

  private Rule decimal(DecimalTypeInfo type) {
    return either(
        (text, start, end) ->
            PlainValues.decimal(text, start, end, type.precision(), type.scale())
                != PlainValues.OTHER,
        hive(type));
  }

  private Rule hive(PrimitiveTypeInfo type) {
    Fields fields = fields(type.getTypeName());
    return (text, start, end) -> {
      fields.split(text, start, end);
      return !fields.isUnreadable(0);
    };
  }

  private Fields fields(String type) {
    Map<String, String> settings = new HashMap<>(format.settings());
    // A value that stood in quotes may hold the table's separator.
    settings.put("serialization.last.column.takes.rest", "true");
    return new Fields(
        new TableFormat(
            format.name(), format.storage(), List.of(new TableColumn("value", type, "")), settings),
        conf);
  }

  private static boolean isPlainDate(byte[] text, int start, int end) {
    return end - start == PlainValues.DATE_LENGTH
        && PlainValues.epochDay(text, start) != PlainValues.OTHER;
  }

  private static boolean isPlainTimestamp(byte[] text, int start, int end) {
    return end - start >= PlainValues.TIMESTAMP_LENGTH
        && PlainValues.epochSecond(text, start) != PlainValues.OTHER
        && PlainValues.nanos(text, start + PlainValues.TIMESTAMP_LENGTH, end) != PlainValues.OTHER;
  }

  private static boolean beginsWithDay(byte[] text, int start, int end) {
    Matcher day = DAY.matcher(new String(text, start, end - start, UTF_8));
    if (!day.matches()) {
      return false;
    }
    int month = Integer.parseInt(day.group(2));
    return month >= 1
        && month <= 12
        && YearMonth.of(Integer.parseInt(day.group(1)), month)
            .isValidDay(Integer.parseInt(day.group(3)));
  }

  private static Rule either(Rule first, Rule second) {
    return (text, start, end) ->
        first.accepts(text, start, end) || second.accepts(text, start, end);
  }

  private static Rule both(Rule first, Rule second) {
    return (text, start, end) ->
        first.accepts(text, start, end) && second.accepts(text, start, end);
  }
}
