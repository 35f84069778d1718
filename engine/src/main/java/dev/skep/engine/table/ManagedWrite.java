package dev.skep.engine.table;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.parquet.WrittenScan;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.wire.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes rows for a managed table: Parquet files that hold each value just as DuckDB does. */
final class ManagedWrite {

  /** About what a change to one row has to write anew. */
  private static final long FILE_BYTES = 32 << 20;

  private final StatementContext context;
  private final Execution execution;
  private final Destination.IntoTable target;
  private final List<TableColumn> columns;

  ManagedWrite(
      StatementContext context,
      Execution execution,
      Destination.IntoTable into,
      List<TableColumn> columns) {
    this.context = context;
    this.execution = execution;
    this.target = into;
    this.columns = columns.stream().map(c -> new TableColumn(c.name(), c.type(), "")).toList();
  }

  Written write(Rows rows) throws IOException {
    Path stage = Path.of(context.ask(new Request.Stage(target.usual().root())).orElseThrow());
    DynamicPartitions partitions = rows.partitions();
    // DuckDB keeps an order only within one file. With a size, it writes a folder of them.
    String options = "FORMAT parquet" + (rows.sorted() ? "" : ", FILE_SIZE_BYTES " + FILE_BYTES);
    if (partitions.isStatic()) {
      Path file = stage.resolve("rows.parquet");
      long count = execution.run(rows.copy(rows.namedAs(namesInFiles()), file, options));
      List<Path> files = count == 0 ? List.of() : rows.sorted() ? List.of(file) : Rows.list(file);
      return new Written(count, List.of(change(partitions.staticValues(), files)));
    }
    Rows.Partitioned written =
        rows.copyByPartition(execution, rows.namedAs(namesInFiles()), stage, options);
    List<Change> changes = new ArrayList<>();
    for (var partition : written.files().entrySet()) {
      changes.add(change(partition.getKey(), partition.getValue()));
    }
    return new Written(written.count(), changes);
  }

  /** By position, so that files from before and after a column's renaming can be read together. */
  private List<String> namesInFiles() {
    return IntStream.range(0, columns.size()).mapToObj(position -> "_col" + position).toList();
  }

  private Change change(List<String> partition, List<Path> paths) throws IOException {
    if (target.place(partition).format() != target.usual().format()) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          "a dynamic insert into the partition %s, which has a LOCATION that its table lacks. Name its values in the PARTITION clause"
              .formatted(
                  PartitionNames.name(target.table().table().partitionColumns(), partition)));
    }
    List<DataFile> files = new ArrayList<>();
    for (Path path : paths) {
      WrittenScan.seal(path);
      files.add(new DataFile(path.toString(), Files.size(path), columns));
    }
    return target.files(partition, files);
  }
}
