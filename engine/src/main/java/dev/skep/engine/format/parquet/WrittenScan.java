package dev.skep.engine.format.parquet;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.stringTypeInfo;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.Evolution;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Types;
import dev.skep.model.TableColumn;
import dev.skep.model.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Reads the Parquet files that INSERT wrote for a managed table. Where the table was altered since,
 * they give what files of its declared format would.
 */
public final class WrittenScan {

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
        value = new Evolution(execution, format).convert(value, Types.of(writtenType), type);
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
}
