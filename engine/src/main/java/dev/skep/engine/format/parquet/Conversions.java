package dev.skep.engine.format.parquet;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.parquet.Footer.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.PrimitiveGrouping;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;
import org.apache.parquet.format.FieldRepetitionType;

/**
 * SQL that turns what DuckDB reads from one Parquet file into the values that Hive would read. It
 * is empty where only Hive's own reader gives them.
 */
final class Conversions {
  private static final int MAX_PRECISION = 38;

  private final Times times;

  Conversions(Times times) {
    this.times = times;
  }

  /** Throws if the column's values cannot be of that type at all. */
  Optional<String> column(String sql, Node node, TypeInfo type) throws IOException {
    if (StoredType.of(node.element()) == StoredType.DATE
        && type.equals(TypeInfoFactory.dateTypeInfo)
        && times.isModern(node.name())) {
      // Left bare, so that filters reach the file's statistics.
      return Optional.of(sql);
    }
    return value(sql, node, type, 0);
  }

  private Optional<String> value(String sql, Node node, TypeInfo type, int depth)
      throws IOException {
    StoredType stored = StoredType.of(node.element());
    if (stored == StoredType.OTHER) {
      return Optional.empty();
    }
    return switch (type) {
      case PrimitiveTypeInfo primitive when node.children().isEmpty() ->
          primitive(sql, node, primitive);
      case ListTypeInfo list when stored == StoredType.LIST -> list(sql, node, list, depth);
      case MapTypeInfo map when stored == StoredType.MAP -> map(sql, node, map, depth);
      case StructTypeInfo struct when stored == StoredType.STRUCT ->
          struct(sql, node, struct, depth);
      default -> {
        if (type instanceof PrimitiveTypeInfo || node.children().isEmpty()) {
          throw mismatch(node, type);
        }
        yield Optional.empty();
      }
    };
  }

  private Optional<String> list(String sql, Node node, ListTypeInfo type, int depth)
      throws IOException {
    Node repeated = node.children().getFirst();
    // Older writers left out the middle level, and readers differ on how they tell.
    if (!isRepeatedGroup(repeated, 1)
        || repeated.name().equals("array")
        || repeated.name().endsWith("_tuple")) {
      return Optional.empty();
    }
    String element = NestedSql.element(depth);
    return value(element, repeated.children().getFirst(), type.getListElementTypeInfo(), depth + 1)
        .map(converted -> NestedSql.transform(sql, element, converted));
  }

  private Optional<String> map(String sql, Node node, MapTypeInfo type, int depth)
      throws IOException {
    Node repeated = node.children().getFirst();
    if (!isRepeatedGroup(repeated, 2)) {
      return Optional.empty();
    }
    String entry = NestedSql.element(depth);
    List<Node> pair = repeated.children();
    Optional<String> key =
        value(NestedSql.field(entry, 0), pair.get(0), type.getMapKeyTypeInfo(), depth + 1);
    return value(NestedSql.field(entry, 1), pair.get(1), type.getMapValueTypeInfo(), depth + 1)
        .flatMap(value -> key.map(present -> NestedSql.entry(present, value)))
        .map(converted -> NestedSql.transform("map_entries(" + sql + ")", entry, converted));
  }

  private Optional<String> struct(String sql, Node node, StructTypeInfo type, int depth)
      throws IOException {
    List<String> fields = new ArrayList<>();
    for (TypeInfo fieldType : type.getAllStructFieldTypeInfos()) {
      String name = type.getAllStructFieldNames().get(fields.size());
      int index = NestedSql.indexOf(node.childNames(), name);
      Optional<String> field =
          index < 0
              ? Optional.of(NestedSql.nullOf(fieldType))
              : value(NestedSql.field(sql, index), node.children().get(index), fieldType, depth);
      if (field.isEmpty()) {
        return field;
      }
      fields.add(field.get());
    }
    return Optional.of(NestedSql.struct(sql, fields));
  }

  private Optional<String> primitive(String sql, Node node, PrimitiveTypeInfo type)
      throws IOException {
    PrimitiveCategory target = type.getPrimitiveCategory();
    PrimitiveGrouping group = PrimitiveObjectInspectorUtils.getPrimitiveGrouping(target);
    boolean toText = group == PrimitiveGrouping.STRING_GROUP;
    boolean toNumber = group == PrimitiveGrouping.NUMERIC_GROUP;
    // A value that the column's type cannot hold becomes NULL.
    String cast = "TRY_CAST(" + sql + " AS " + DuckTypes.sql(type) + ")";
    StoredType stored = StoredType.of(node.element());
    boolean fits =
        switch (stored) {
          case BOOLEAN -> toText || target == PrimitiveCategory.BOOLEAN;
          case INTEGER, DECIMAL -> toText || toNumber;
          case FLOAT, DOUBLE -> toNumber;
          case STRING, BINARY -> toText || target == PrimitiveCategory.BINARY;
          case DATE -> target == PrimitiveCategory.DATE;
          case INT96, TIMESTAMP -> toNumber || group == PrimitiveGrouping.DATE_GROUP;
          case LIST, MAP, STRUCT, OTHER -> false;
        };
    if (!fits) {
      throw mismatch(node, type);
    }
    boolean toTimestamp = target == PrimitiveCategory.TIMESTAMP;
    return switch (stored) {
      case BOOLEAN, INTEGER -> Optional.of(cut(cast, type));
      case FLOAT ->
          when(target == PrimitiveCategory.FLOAT || target == PrimitiveCategory.DOUBLE, cast);
      case DOUBLE -> when(target == PrimitiveCategory.DOUBLE, sql);
      case DECIMAL ->
          when(
              target == PrimitiveCategory.DECIMAL && node.element().getPrecision() <= MAX_PRECISION,
              cast);
      case STRING -> Optional.of(toText ? cut(cast, type) : "encode(" + sql + ")");
      case BINARY -> Optional.of(toText ? cut("decode(" + sql + ", 'replace')", type) : sql);
      case DATE -> Optional.of(times.date(sql));
      case INT96 -> when(toTimestamp, times.int96(sql));
      case TIMESTAMP -> when(toTimestamp, times.int64(sql, node.element()));
      case LIST, MAP, STRUCT, OTHER -> Optional.empty();
    };
  }

  private static String cut(String text, TypeInfo type) {
    return switch (type) {
      case VarcharTypeInfo varchar -> "left(" + text + ", " + varchar.getLength() + ")";
      case CharTypeInfo fixed -> "rtrim(left(" + text + ", " + fixed.getLength() + "), ' ')";
      default -> text;
    };
  }

  private static Optional<String> when(boolean exact, String sql) {
    return exact ? Optional.of(sql) : Optional.empty();
  }

  private static boolean isRepeatedGroup(Node node, int fields) {
    return node.element().getRepetition_type() == FieldRepetitionType.REPEATED
        && node.children().size() == fields;
  }

  private static IOException mismatch(Node node, TypeInfo type) {
    String stored = StoredType.of(node.element()).name().toLowerCase(Locale.ROOT);
    return new IOException(
        "its column %s holds %s values, but the table declares %s"
            .formatted(node.name(), stored, type));
  }
}
