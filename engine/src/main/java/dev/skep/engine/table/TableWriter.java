package dev.skep.engine.table;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Column;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Writes a query's rows into staged files, for one statement. The caller commits them. */
public final class TableWriter {
  private final StatementContext context;
  private final Execution execution;
  private final StatementCode code;
  private final FileSystems files;

  public TableWriter(StatementContext context, Execution execution, StatementCode code) {
    this.context = context;
    this.execution = execution;
    this.code = code;
    this.files = new FileSystems(context);
  }

  /**
   * Writes to a table.
   *
   * @param sorted whether the files must keep the SELECT's order
   * @param columns of the SELECT, with the table's types: the data columns, then those of the
   *     dynamic partition columns
   */
  public Written write(
      Destination.IntoTable target, String selectSql, boolean sorted, List<Column> columns) {
    Table table = target.table().table();
    List<String> staticValues = target.staticValues();
    TableFormat format =
        TableFormat.of(target.described(staticValues))
            .withColumns(new TableReader(context, execution, code).columns(table));
    int width = format.columns().size();
    var partitions =
        new DynamicPartitions(context, staticValues, columns.subList(width, columns.size()));
    var rows = new Rows(selectSql, sorted, columns.subList(0, width), partitions);
    try {
      return switch (target.place(staticValues).format()) {
        case WAREHOUSE ->
            new ManagedWrite(context, execution, target, format.columns()).write(rows);
        case ICEBERG ->
            new IcebergWrite(new Formats(context, execution, code, files), target, format)
                .write(rows);
        case DECLARED -> writeFolders(format, rows, new StagedFolders(context, files, target));
      };
    } catch (IOException e) {
      throw format.unwritable(e);
    }
  }

  /** Replaces the files of a folder, whose URI the daemon has checked. */
  public Written writeDirectory(
      String uri, Storage storage, String selectSql, boolean sorted, List<Column> columns) {
    List<TableColumn> named = new ArrayList<>();
    for (Column column : columns) {
      named.add(new TableColumn("_col" + named.size(), column.type().getTypeName(), ""));
    }
    Map<String, String> settings = new HashMap<>(storage.serdeProperties());
    if (columns.size() == 1) {
      // People export whole lines that they have put together themselves.
      settings.put(serdeConstants.SERIALIZATION_LAST_COLUMN_TAKES_REST, "true");
    }
    var format = new TableFormat(uri, storage, named, settings);
    List<Column> written =
        format.isAvro() ? columns.stream().map(TableWriter::forAvro).toList() : columns;
    var rows =
        new Rows(selectSql, sorted, written, new DynamicPartitions(context, List.of(), List.of()));
    try {
      return writeFolders(
          format,
          rows,
          new StagedFolders(context, files, new Destination.IntoDirectory(uri, storage)));
    } catch (IOException e) {
      throw format.unwritable(e);
    }
  }

  /** Avro has no integer narrower than int, and its SerDe does not widen one. */
  private static Column forAvro(Column column) {
    boolean narrow =
        List.<TypeInfo>of(TypeInfoFactory.byteTypeInfo, TypeInfoFactory.shortTypeInfo)
            .contains(column.type());
    return narrow ? new Column(column.id(), TypeInfoFactory.intTypeInfo) : column;
  }

  private Written writeFolders(TableFormat format, Rows rows, StagedFolders folders)
      throws IOException {
    return new FolderWrite(new Formats(context, execution, code, files), format, folders)
        .write(rows);
  }
}
