package dev.skep.engine.duckdb;

import com.google.common.base.CharMatcher;
import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.plan.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalDayTimeWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalYearMonthWritable;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObject;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BytesWritable;
import org.jspecify.annotations.Nullable;

/** Hive's standard writable objects as constants in DuckDB's SQL. */
final class Literals {
  private Literals() {}

  static String sql(TypeInfo type, @Nullable Object value) {
    return "CAST("
        + (value == null ? "NULL" : untyped(type, value))
        + " AS "
        + DuckTypes.sql(type)
        + ")";
  }

  private static String untyped(TypeInfo type, Object value) {
    return switch (Types.category(type)) {
      case VOID -> "NULL";
      case BOOLEAN, BYTE, SHORT, INT, LONG -> value.toString();
      case FLOAT, DOUBLE, STRING, VARCHAR -> SqlText.string(value.toString());
      case CHAR -> SqlText.string(CharMatcher.is(' ').trimTrailingFrom(value.toString()));
      case BINARY -> SqlText.blob(((BytesWritable) value).copyBytes());
      case DECIMAL -> SqlText.string(((HiveDecimalWritable) value).toString());
      case DATE -> "DATE '1970-01-01' + (" + ((DateWritableV2) value).getDays() + ")";
      case TIMESTAMP -> {
        TimestampWritableV2 time = (TimestampWritableV2) value;
        yield nanos(time.getSeconds(), time.getNanos());
      }
      case TIMESTAMPLOCALTZ -> {
        TimestampLocalTZWritable time = (TimestampLocalTZWritable) value;
        yield nanos(time.getSeconds(), time.getNanos());
      }
      case INTERVAL_YEAR_MONTH ->
          Integer.toString(
              ((HiveIntervalYearMonthWritable) value).getHiveIntervalYearMonth().getTotalMonths());
      case INTERVAL_DAY_TIME -> {
        HiveIntervalDayTime span = ((HiveIntervalDayTimeWritable) value).getHiveIntervalDayTime();
        yield nanos(span.getTotalSeconds(), span.getNanos());
      }
      case UNKNOWN -> nested(type, value);
    };
  }

  private static String nested(TypeInfo type, Object value) {
    List<TypeInfo> children = DuckTypes.children(type);
    DuckTypes.Layout layout = DuckTypes.layout(type);
    if (layout.id() == DuckTypes.Id.LIST) {
      StringJoiner list = new StringJoiner(", ", "[", "]");
      TypeInfo element = children.getFirst();
      if (value instanceof Map<?, ?> map) {
        List<TypeInfo> pair = DuckTypes.children(element);
        map.forEach(
            (k, v) -> list.add("{k: " + sql(pair.get(0), k) + ", v: " + sql(pair.get(1), v) + "}"));
      } else {
        ((List<?>) value).forEach(item -> list.add(sql(element, item)));
      }
      return list.toString();
    }
    List<?> fields = value instanceof UnionObject union ? fields(union, children) : (List<?>) value;
    StringJoiner struct = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < children.size(); i++) {
      struct.add(layout.names().get(i) + ": " + sql(children.get(i), fields.get(i)));
    }
    return struct.toString();
  }

  private static List<@Nullable Object> fields(UnionObject union, List<TypeInfo> children) {
    List<@Nullable Object> fields = new ArrayList<>();
    fields.add(union.getTag());
    for (int i = 0; i < children.size() - 1; i++) {
      fields.add(i == union.getTag() ? union.getObject() : null);
    }
    return fields;
  }

  private static String nanos(long seconds, int nanos) {
    return SqlText.string(
        BigDecimal.valueOf(seconds)
            .movePointRight(9)
            .add(BigDecimal.valueOf(nanos))
            .toPlainString());
  }
}
