package dev.skep.server.iceberg;

import com.google.common.base.Strings;
import dev.skep.model.TableColumn;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;

/** Translates between Iceberg's types and Hive's. */
final class IcebergTypes {
  static final String INSTANT = "timestamp with local time zone";

  private IcebergTypes() {}

  static String name(NestedField field) {
    return field.name().toLowerCase(Locale.ROOT);
  }

  static List<TableColumn> columns(List<NestedField> fields) {
    Set<String> names = new HashSet<>();
    List<TableColumn> columns = new ArrayList<>();
    for (NestedField field : fields) {
      if (!names.add(name(field))) {
        throw Failures.unsupported("columns whose names differ only in case: " + field.name());
      }
      columns.add(
          new TableColumn(
              name(field),
              hive(field.type(), field.name()),
              Objects.requireNonNullElse(field.doc(), "")));
    }
    return columns;
  }

  private static String hive(Type type, String column) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, FLOAT, DOUBLE, DATE, STRING, BINARY -> type.toString();
      case LONG -> "bigint";
      case UUID -> "string";
      case FIXED -> "binary";
      case DECIMAL -> type.toString().replace(" ", "");
      case TIMESTAMP, TIMESTAMP_NANO -> type.toString().contains("tz") ? INSTANT : "timestamp";
      case LIST -> "array<" + hive(type.asListType().elementType(), column) + ">";
      case MAP ->
          "map<"
              + hive(type.asMapType().keyType(), column)
              + ","
              + hive(type.asMapType().valueType(), column)
              + ">";
      case STRUCT -> {
        List<TableColumn> fields = columns(type.asStructType().fields());
        if (fields.isEmpty()
            || !fields.stream().allMatch(field -> field.name().matches("[\\p{L}\\p{N}_ .$]+"))) {
          throw Failures.unsupported(
              "the column " + column + ", since Hive's types cannot spell " + type);
        }
        yield fields.stream()
            .map(field -> field.name() + ":" + field.type())
            .collect(Collectors.joining(",", "struct<", ">"));
      }
      default ->
          throw Failures.unsupported(
              "the Iceberg type " + type + ", which the column " + column + " has");
    };
  }

  /** With the numbers that a new table's fields get. */
  static Schema schema(List<TableColumn> columns, Set<String> required) {
    var ids = new AtomicInteger();
    return TypeUtil.assignIncreasingFreshIds(
        new Schema(
            fields(columns, ids).stream()
                .map(field -> required.contains(field.name()) ? field.asRequired() : field)
                .toList()));
  }

  static Type iceberg(dev.skep.model.Type type, AtomicInteger ids) {
    return switch (type.kind()) {
      case BOOLEAN, FLOAT, DOUBLE, DATE, BINARY, DECIMAL, TIMESTAMP ->
          Types.fromPrimitiveString(type.name());
      case TINYINT, SMALLINT, INT -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case STRING, CHAR, VARCHAR -> Types.StringType.get();
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Types.TimestampType.withZone();
      case ARRAY ->
          Types.ListType.ofOptional(ids.incrementAndGet(), iceberg(type.parts().getFirst(), ids));
      case MAP ->
          Types.MapType.ofOptional(
              ids.incrementAndGet(),
              ids.incrementAndGet(),
              iceberg(type.parts().getFirst(), ids),
              iceberg(type.parts().getLast(), ids));
      case STRUCT -> Types.StructType.of(fields(type.fields(), ids));
      default -> throw Failures.unsupported("the type " + type + " in an Iceberg table");
    };
  }

  private static List<NestedField> fields(List<TableColumn> columns, AtomicInteger ids) {
    return columns.stream()
        .map(
            column ->
                NestedField.optional(
                    ids.incrementAndGet(),
                    column.name(),
                    iceberg(column.type(), ids),
                    Strings.emptyToNull(column.comment())))
        .toList();
  }

  /** One of Iceberg's own values, as text that Hive casts to it. */
  static String text(NestedField field, Object value) {
    Type type = field.type();
    String zone = type.toString().contains("tz") ? " UTC" : "";
    return switch (type.typeId()) {
      case DATE -> DateTimeUtil.dateFromDays((Integer) value).toString();
      case TIMESTAMP -> text(DateTimeUtil.timestampFromMicros((Long) value)) + zone;
      case TIMESTAMP_NANO -> text(DateTimeUtil.timestampFromNanos((Long) value)) + zone;
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, STRING, UUID -> value.toString();
      default ->
          throw Failures.unsupported(
              "a default or imported partition value of the type "
                  + type
                  + ", which "
                  + field.name()
                  + " has");
    };
  }

  static String text(LocalDateTime time) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
  }
}
