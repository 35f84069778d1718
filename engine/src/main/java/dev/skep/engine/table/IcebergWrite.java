package dev.skep.engine.table;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.parquet.IcebergParquet;
import dev.skep.engine.plan.Column;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.IcebergFile;
import dev.skep.protocol.table.PartitionTerm;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Writes rows for an Iceberg table: Parquet files, each with the rows of one partition. */
record IcebergWrite(Formats formats, Destination.IntoTable target, TableFormat format) {
  /** A change of one row rewrites its file, so files are kept well below Iceberg's usual size. */
  private static final String FILE_SIZE = "128MB";

  Written write(Rows rows) throws IOException {
    String stage = formats.context().ask(new Request.Stage(target.usual().root())).orElseThrow();
    Path scratch = Files.createTempDirectory("rows");
    try {
      Rows.Partitioned written = copy(rows, scratch);
      List<IcebergFile> files = new ArrayList<>();
      for (var partition : written.files().entrySet()) {
        for (Path path : partition.getValue()) {
          formats.context().checkCancelled();
          IcebergFile file =
              IcebergParquet.measure(
                  path,
                  stage + "/" + UUID.randomUUID() + ".parquet",
                  IcebergPartitions.values(partition.getKey()));
          if (file.rows() > 0) {
            formats.files().store(stage).move(path.toString(), file.uri());
            files.add(file);
          }
        }
      }
      return new Written(
          written.count(),
          List.of(
              new Change.WriteIceberg(target.table().table().name(), files, target.overwrite())));
    } finally {
      Folders.delete(scratch);
    }
  }

  private Rows.Partitioned copy(Rows rows, Path folder) throws IOException {
    Execution execution = formats.execution();
    var parquet = new IcebergParquet(format, rows.data());
    List<PartitionTerm> terms = PartitionTerm.of(format.storage());
    if (terms.isEmpty()) {
      long count =
          execution.run(
              rows.sorted()
                  ? rows.copy(parquet.select(), folder.resolve("rows"), parquet.options())
                  : rows.copy(
                      parquet.select(),
                      folder,
                      parquet.options() + ", FILE_SIZE_BYTES '" + FILE_SIZE + "'"));
      return new Rows.Partitioned(count, Map.of(List.of(), Rows.list(folder)));
    }
    int firstId = rows.data().stream().mapToInt(Column::id).max().orElseThrow() + 1;
    List<Column> keys = new ArrayList<>();
    var select = new StringJoiner(", ", "SELECT ", " FROM (" + rows.sql() + ")");
    rows.data().stream().map(Column::sqlName).distinct().forEach(select::add);
    for (PartitionTerm term : terms) {
      keys.add(new Column(firstId + keys.size(), TypeInfoFactory.stringTypeInfo));
      select.add(
          IcebergPartitions.key(
                  execution, term, rows.data().get(format.columnNames().indexOf(term.column())))
              + " AS "
              + keys.getLast().sqlName());
    }
    return new Rows(
            select.toString(),
            false,
            rows.data(),
            new DynamicPartitions(formats.context(), List.of(), keys))
        .copyByPartition(execution, parquet.select(), folder, parquet.options());
  }
}
