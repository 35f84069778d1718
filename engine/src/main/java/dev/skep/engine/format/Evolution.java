package dev.skep.engine.format;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.booleanTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.floatTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.stringTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.timestampTypeInfo;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Types;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;
import org.jspecify.annotations.Nullable;

/** SQL that turns a value of the type that it was written with into one of the table's type. */
public final class Evolution {
  private final Execution execution;
  private final TableFormat format;

  /** The same conversion has the same SQL, so that files of one schema are read together. */
  private final Map<List<Object>, String> calls = new HashMap<>();

  /**
   * @param format the declared one, whose way of converting is followed
   */
  public Evolution(Execution execution, TableFormat format) {
    this.execution = execution;
    this.format = format;
  }

  /** Whether a file that holds one simple type may stand for another, rather than be a mistake. */
  public static boolean isMeaningful(TypeInfo from, TypeInfo to) {
    if (Types.isText(to) || from.equals(to)) {
      return true;
    }
    if (Types.isText(from)) {
      return to.equals(TypeInfoFactory.binaryTypeInfo) || to.equals(TypeInfoFactory.doubleTypeInfo);
    }
    return (Types.isNumeric(from) && Types.isNumeric(to)) || (isTime(from) && isTime(to));
  }

  /** The value of a field that a file lacks. */
  public String absent(@Nullable FieldId id, TypeInfo type) {
    return id != null && id.initial() instanceof String text
        ? constant(text, type)
        : NestedSql.nullOf(type);
  }

  /** The value that Hive casts a text to. */
  public String constant(String text, TypeInfo type) {
    return type.equals(booleanTypeInfo)
        ? String.valueOf(Boolean.parseBoolean(text))
        : convert(SqlText.string(text), stringTypeInfo, type);
  }

  public String convert(String sql, TypeInfo from, TypeInfo to) {
    return convert(sql, from, to, 0);
  }

  /**
   * For a value that has been read as its partition's type, so that a char has lost its padding.
   */
  public String fromPartition(String sql, TypeInfo from, TypeInfo to) {
    return convert(
        sql, from instanceof CharTypeInfo && !from.equals(to) ? stringTypeInfo : from, to);
  }

  private String convert(String sql, TypeInfo from, TypeInfo to, int depth) {
    if (from.equals(to)) {
      return sql;
    }
    String element = NestedSql.element(depth);
    return switch (to) {
      case PrimitiveTypeInfo _ when from instanceof PrimitiveTypeInfo -> primitive(sql, from, to);
      case ListTypeInfo list when from instanceof ListTypeInfo old ->
          NestedSql.transform(
              sql,
              element,
              convert(
                  element, old.getListElementTypeInfo(), list.getListElementTypeInfo(), depth + 1));
      case MapTypeInfo map when from instanceof MapTypeInfo old ->
          entries(sql, List.of(old.getMapKeyTypeInfo(), old.getMapValueTypeInfo()), map, depth);
      // Parquet stores a map as an array of pairs.
      case MapTypeInfo map
          when format.isParquet()
              && from instanceof ListTypeInfo list
              && list.getListElementTypeInfo() instanceof StructTypeInfo pair
              && pair.getAllStructFieldTypeInfos().size() >= 2 ->
          entries(sql, pair.getAllStructFieldTypeInfos(), map, depth);
      case StructTypeInfo struct when from instanceof StructTypeInfo old ->
          struct(sql, old, struct, depth);
      default ->
          throw new SkepException(
              ErrorCode.BAD_DATA,
              "%s holds values of type %s that cannot be read as %s. Change the column back, or overwrite the table."
                  .formatted(format.name(), from, to));
    };
  }

  private String entries(String sql, List<TypeInfo> pair, MapTypeInfo to, int depth) {
    String entry = NestedSql.element(depth);
    return NestedSql.transform(
        sql,
        entry,
        NestedSql.entry(
            convert(NestedSql.field(entry, 0), pair.get(0), to.getMapKeyTypeInfo(), depth + 1),
            convert(NestedSql.field(entry, 1), pair.get(1), to.getMapValueTypeInfo(), depth + 1)));
  }

  private String struct(String sql, StructTypeInfo from, StructTypeInfo to, int depth) {
    List<TypeInfo> old = from.getAllStructFieldTypeInfos();
    List<String> fields = new ArrayList<>();
    for (TypeInfo type : to.getAllStructFieldTypeInfos()) {
      String name = to.getAllStructFieldNames().get(fields.size());
      int index =
          format.matchesFieldsByName()
              ? NestedSql.indexOf(from.getAllStructFieldNames(), name)
              : fields.size();
      fields.add(
          index < 0 || index >= old.size()
              ? NestedSql.nullOf(type)
              : convert(NestedSql.field(sql, index), old.get(index), type, depth));
    }
    return NestedSql.struct(sql, fields);
  }

  private String primitive(String sql, TypeInfo from, TypeInfo to) {
    if (from instanceof CharTypeInfo fixed && format.isText()) {
      // A text file would hold the padding.
      return convert("rpad(%s, %d, ' ')".formatted(sql, fixed.getLength()), stringTypeInfo, to, 0);
    }
    if (Types.isText(to) && (Types.isText(from) || Types.isIntegral(from))) {
      return cut("CAST(" + sql + " AS VARCHAR)", to);
    }
    if (Types.isText(from) && to.equals(TypeInfoFactory.binaryTypeInfo) && !format.isText()) {
      return "encode(" + sql + ")";
    }
    if (from.equals(TypeInfoFactory.binaryTypeInfo) && Types.isText(to) && format.isParquet()) {
      return cut("decode(" + sql + ", 'replace')", to);
    }

    if (format.isOrc() && orcs(sql, from, to) instanceof String converted) {
      return converted;
    }
    if (from.equals(timestampTypeInfo) && Types.isNumeric(to) && !format.isText()) {
      return seconds(sql, to);
    }
    // A number that the column's type cannot hold becomes NULL.
    String target = " AS " + DuckTypes.sql(to) + ")";
    if ((Types.isIntegral(from) && Types.isNumeric(to))
        || (from instanceof DecimalTypeInfo && to instanceof DecimalTypeInfo)
        || (!format.isText() && Types.isApproximate(from) && Types.isApproximate(to))) {
      return "TRY_CAST(" + sql + target;
    }
    if (Types.isNumeric(from) && Types.isIntegral(to) && !format.isText()) {
      String whole = "TRY_CAST(trunc(" + sql + ")" + target;
      return format.isParquet()
          ? "CASE WHEN trunc(%1$s) = %1$s THEN %2$s END".formatted(sql, whole)
          : whole;
    }
    if (from.equals(booleanTypeInfo)
        && (format.isText() || (format.isParquet() && Types.isText(to)))) {
      // These formats spell them in lower case, unlike Hive's CAST.
      return convert("CAST(" + sql + " AS VARCHAR)", stringTypeInfo, to, 0);
    }
    if (from instanceof DecimalTypeInfo decimal
        && decimal.scale() > 0
        && Types.isText(to)
        && !format.isText()) {
      return cut("rtrim(rtrim(" + hives(sql, from, stringTypeInfo) + ", '0'), '.')", to);
    }
    return hives(sql, from, to);
  }

  /** Null unless ORC's reader has a way of its own. */
  private @Nullable String orcs(String sql, TypeInfo from, TypeInfo to) {
    if (from.equals(TypeInfoFactory.doubleTypeInfo) && to.equals(floatTypeInfo)) {
      return hives(sql, from, to);
    }
    if (Types.isNumeric(from) && to.equals(timestampTypeInfo)) {
      // Seconds, within the years 1 to 9999.
      return "CASE WHEN CAST(%1$s AS DOUBLE) BETWEEN -62135596800 AND 253402300799 THEN CAST(CAST(%1$s AS DECIMAL(21,9)) * 1000000000 AS %2$s) END"
          .formatted(sql, DuckTypes.sql(to));
    }
    if (from.equals(TypeInfoFactory.binaryTypeInfo) && Types.isText(to)) {
      return cut("rtrim(regexp_replace(lower(hex(" + sql + ")), '..', '\\0 ', 'g'))", to);
    }
    if (to.equals(booleanTypeInfo) && Types.isText(from)) {
      return "(TRY_CAST(regexp_extract(" + sql + ", '^[-+]?\\d+$') AS BIGINT) <> 0)";
    }
    if (to.equals(booleanTypeInfo) && Types.isApproximate(from)) {
      return "(TRY_CAST(trunc(" + sql + ") AS BIGINT) <> 0)";
    }
    return null;
  }

  /** A timestamp, which is held in nanoseconds, as the seconds since 1970 in no zone. */
  private static String seconds(String sql, TypeInfo to) {
    String exact = "CAST(" + sql + " AS DECIMAL(29,0)) * 0.000000001";
    return "TRY_CAST(%s AS %s)"
        .formatted(Types.isIntegral(to) ? "floor(" + exact + ")" : exact, DuckTypes.sql(to));
  }

  private String hives(String sql, TypeInfo from, TypeInfo to) {
    var input = new Column(0, from);
    // Text would hold the value's digits, and ORC reads a float as a double.
    TypeInfo read =
        format.isText()
            ? stringTypeInfo
            : format.isOrc() && from.equals(floatTypeInfo) ? TypeInfoFactory.doubleTypeInfo : from;
    return calls.computeIfAbsent(
        List.of(sql, from, to),
        _ ->
            execution.scalar(
                cast(cast(new Expr.Ref(input), read), to), List.of(input), List.of(sql)));
  }

  private static String cut(String text, TypeInfo type) {
    return switch (type) {
      case VarcharTypeInfo varchar -> "left(" + text + ", " + varchar.getLength() + ")";
      case CharTypeInfo fixed -> "rtrim(left(" + text + ", " + fixed.getLength() + "), ' ')";
      default -> text;
    };
  }

  private static boolean isTime(TypeInfo type) {
    return PrimitiveObjectInspectorUtils.getPrimitiveGrouping(Types.category(type))
        == PrimitiveObjectInspectorUtils.PrimitiveGrouping.DATE_GROUP;
  }

  private Expr cast(Expr value, TypeInfo type) {
    return value.type().equals(type)
        ? value
        : new Expr.Call(execution.functions().cast(type), List.of(value), type);
  }
}
