package dev.skep.engine.format.parquet;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.format.Evolution;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.plan.Types;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TimestampLocalTZTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.parquet.format.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * SQL that turns what DuckDB reads from one Parquet file into values of the table's types.
 *
 * @param bare whether DuckDB reads an {@link Excerpt}, in which a list or map is only a group
 */
record Conversions(Times times, Evolution evolution, boolean bare) {
  /** Throws if the column's values cannot be of that type at all. */
  String column(int index, Node node, TypeInfo type, @Nullable FieldId id) throws IOException {
    String sql = ReadParquet.column(index);
    // Left bare, so that filters reach the file's statistics.
    return type.equals(TypeInfoFactory.dateTypeInfo)
            && type.equals(node.type())
            && times.isModern(index)
        ? sql
        : value(sql, node, type, id, 0);
  }

  /** A repeated field that no list or map encloses is a list of its values. */
  private String value(String sql, Node node, TypeInfo type, @Nullable FieldId id, int depth)
      throws IOException {
    if (!node.isRepeated()) {
      return single(sql, node, type, id, depth, false);
    }
    if (!(type instanceof ListTypeInfo list)) {
      throw mismatch(node, "array", type);
    }
    String element = NestedSql.element(depth);
    return NestedSql.transform(
        sql,
        element,
        single(
            element,
            node,
            list.getListElementTypeInfo(),
            FieldId.child(id, 0),
            depth + 1,
            node.children().size() == 1));
  }

  /**
   * @param unwrapped whether the SQL is the group's only field, as DuckDB has it if it repeats
   */
  private String single(
      String sql, Node node, TypeInfo type, @Nullable FieldId id, int depth, boolean unwrapped)
      throws IOException {
    if (node.children().isEmpty()) {
      return primitive(sql, node, type);
    }
    Node first = node.children().getFirst();
    // Early versions of Hive left their lists and maps unmarked.
    boolean wraps = node.children().size() == 1 && first.isRepeated();
    String repeated = bare && !unwrapped ? NestedSql.field(sql, 0) : sql;
    String element = NestedSql.element(depth);
    String converted;
    switch (type) {
      case ListTypeInfo list when wraps && node.hasTwoLevels() ->
          converted = value(repeated, first, list, id, depth);
      case ListTypeInfo list when wraps ->
          converted =
              NestedSql.transform(
                  repeated,
                  element,
                  value(
                      element,
                      first.children().getFirst(),
                      list.getListElementTypeInfo(),
                      FieldId.child(id, 0),
                      depth + 1));
      case MapTypeInfo map when wraps && !first.children().isEmpty() -> {
        List<Node> pair = first.children();
        String key =
            value(
                pair.size() == 1 ? element : NestedSql.field(element, 0),
                pair.get(0),
                map.getMapKeyTypeInfo(),
                FieldId.child(id, 0),
                depth + 1);
        String value =
            pair.size() == 1
                ? NestedSql.nullOf(map.getMapValueTypeInfo())
                : value(
                    NestedSql.field(element, 1),
                    pair.get(1),
                    map.getMapValueTypeInfo(),
                    FieldId.child(id, 1),
                    depth + 1);
        converted =
            NestedSql.transform(
                bare ? repeated : "map_entries(" + sql + ")", element, NestedSql.entry(key, value));
      }
      case StructTypeInfo struct when !node.isList() && !node.isMap() -> {
        List<String> fields = new ArrayList<>();
        for (TypeInfo field : struct.getAllStructFieldTypeInfos()) {
          FieldId fieldId = FieldId.child(id, fields.size());
          int index = node.find(fieldId, struct.getAllStructFieldNames().get(fields.size()));
          fields.add(
              index < 0
                  ? evolution.absent(fieldId, field)
                  : value(
                      unwrapped ? sql : NestedSql.field(sql, index),
                      node.children().get(index),
                      field,
                      fieldId,
                      depth));
        }
        converted = NestedSql.struct(unwrapped ? "true" : sql, fields);
      }
      default ->
          throw mismatch(node, node.isList() ? "array" : node.isMap() ? "map" : "struct", type);
    }
    return converted;
  }

  private String primitive(String sql, Node node, TypeInfo type) throws IOException {
    TypeInfo stored = node.type();
    if (Types.isVoid(stored)) {
      return NestedSql.nullOf(type);
    }
    boolean isTimestamp = stored.equals(TypeInfoFactory.timestampTypeInfo);
    boolean isDate = stored.equals(TypeInfoFactory.dateTypeInfo);
    if (isTimestamp && type instanceof TimestampLocalTZTypeInfo && times.isInstant(node)) {
      return times.stored(sql, node);
    }
    // Tables declare a number to see times as they are stored.
    if ((isDate || isTimestamp) && Types.isNumeric(type)) {
      return evolution.convert(Times.number(sql, node), TypeInfoFactory.longTypeInfo, type);
    }
    if (!Evolution.isMeaningful(stored, type)) {
      throw mismatch(node, stored.getTypeName(), type);
    }
    if (node.is(LogicalType._Fields.UUID) && type.equals(TypeInfoFactory.binaryTypeInfo)) {
      return "CAST(" + sql + " AS BLOB)";
    }
    return evolution.convert(
        isTimestamp
            ? times.timestamp(sql, node)
            : isDate ? times.date(sql) : "CAST(" + sql + " AS " + DuckTypes.sql(stored) + ")",
        stored,
        type);
  }

  private static IOException mismatch(Node node, String stored, TypeInfo type) {
    return new IOException(
        "its column %s holds %s values, but the table declares %s"
            .formatted(node.name(), stored, type));
  }
}
