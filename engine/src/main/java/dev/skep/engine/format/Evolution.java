package dev.skep.engine.format;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.booleanTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.floatTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.stringTypeInfo;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * SQL that turns a value of the type that it was written with into one of the table's type.
 *
 * @param format the declared one, whose way of converting is followed
 */
public record Evolution(Execution execution, TableFormat format) {
  private static final Set<String> INTEGERS = Set.of("tinyint", "smallint", "int", "bigint");

  public String convert(String sql, TypeInfo from, TypeInfo to) {
    return convert(sql, from, to, 0);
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
      case MapTypeInfo map when from instanceof MapTypeInfo old -> {
        String key = NestedSql.field(element, 0);
        String value = NestedSql.field(element, 1);
        yield NestedSql.transform(
            sql,
            element,
            NestedSql.entry(
                convert(key, old.getMapKeyTypeInfo(), map.getMapKeyTypeInfo(), depth + 1),
                convert(value, old.getMapValueTypeInfo(), map.getMapValueTypeInfo(), depth + 1)));
      }
      case StructTypeInfo struct when from instanceof StructTypeInfo old ->
          struct(sql, old, struct, depth);
      default ->
          throw new SkepException(
              ErrorCode.BAD_DATA,
              "%s holds values of type %s that cannot be read as %s. Change the column back, or overwrite the table."
                  .formatted(format.name(), from, to));
    };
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
    if (INTEGERS.contains(from.getTypeName()) && INTEGERS.contains(to.getTypeName())) {
      return "TRY_CAST(" + sql + " AS " + DuckTypes.sql(to) + ")";
    }
    if (format.isText() && from.equals(booleanTypeInfo)) {
      // Text spells these in lower case, unlike Hive's CAST.
      return convert("CAST(" + sql + " AS VARCHAR)", stringTypeInfo, to, 0);
    }
    var input = new Column(0, from);
    Expr value = new Expr.Ref(input);
    // Text would hold the value's digits, and ORC widens a float by way of them.
    if (format.isText() || (format.isOrc() && from.equals(floatTypeInfo))) {
      value = cast(value, stringTypeInfo);
    }
    return execution.scalar(cast(value, to), List.of(input), List.of(sql));
  }

  private Expr cast(Expr value, TypeInfo type) {
    return value.type().equals(type)
        ? value
        : new Expr.Call(execution.functions().cast(type), List.of(value), type);
  }
}
