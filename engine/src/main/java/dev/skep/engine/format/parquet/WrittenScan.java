package dev.skep.engine.format.parquet;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.booleanTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.floatTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.stringTypeInfo;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Types;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.TableColumn;
import dev.skep.model.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Reads the Parquet files that INSERT wrote for a managed table. Where the table was altered since,
 * they give what files of its declared format would.
 */
public final class WrittenScan {
  private static final Set<String> INTEGERS = Set.of("tinyint", "smallint", "int", "bigint");

  private final Execution execution;
  private final Scan scan;
  private final TableFormat format;
  private final IntFunction<@Nullable Object> absent;
  private final Map<List<TableColumn>, List<TableFile>> groups = new LinkedHashMap<>();

  /**
   * @param absent the value of the column at a position, in files that lack it
   */
  public WrittenScan(Execution execution, Scan scan, IntFunction<@Nullable Object> absent) {
    this.absent = absent;
    this.execution = execution;
    this.scan = scan;
    this.format = scan.format();
  }

  public void add(TableFile file, List<TableColumn> writtenColumns) {
    groups.computeIfAbsent(writtenColumns, _ -> new ArrayList<>()).add(file);
  }

  /**
   * @param localPath where DuckDB can read a file
   */
  public List<ScanPart> parts(Function<TableFile, String> localPath) {
    List<ScanPart> parts = new ArrayList<>();
    groups.forEach(
        (written, files) ->
            parts.add(ReadParquet.part(files, localPath, written.size(), "", values(written))));
    return parts;
  }

  private List<String> values(List<TableColumn> written) {
    List<String> names = written.stream().map(TableColumn::name).toList();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < scan.columns().size(); i++) {
      int position = scan.positions().get(i);
      int index = format.matchesByName() ? NestedSql.indexOf(names, scan.name(i)) : position;
      TypeInfo type = scan.columns().get(i).type();
      if (index < 0 || index >= written.size()) {
        Object value = absent.apply(position);
        values.add(
            value == null
                ? NestedSql.nullOf(type)
                : execution.literal(new Expr.Literal(type, value)));
        continue;
      }
      String value = ReadParquet.column(index);
      Type writtenType = written.get(index).type();
      if (!writtenType.equals(format.columns().get(position).type())) {
        value = convert(value, Types.of(writtenType), type, 0);
      }
      values.add(withNullFormat(value, type));
    }
    return values;
  }

  /** A text table may ask for some string, most often the empty one, to be read as NULL. */
  private String withNullFormat(String sql, TypeInfo type) {
    String nullText = format.settings().get(serdeConstants.SERIALIZATION_NULL_FORMAT);
    boolean isString = type.equals(stringTypeInfo) || type instanceof VarcharTypeInfo;
    return nullText != null && isString && format.hasDelimitedFields()
        ? "nullif(" + sql + ", " + SqlText.string(nullText) + ")"
        : sql;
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
