package dev.skep.engine.table;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.SqlText;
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
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes rows for a managed table: Parquet files that hold each value just as DuckDB does. */
final class ManagedWrite {
  private static final String PARTITION_COLUMN = "\"partition.number\"";
  private static final String PLACE_COLUMN = "\"row.number\"";

  /** DuckDB counts the files of a partition without leading zeros. */
  private static final Comparator<Path> AS_NUMBERED =
      Comparator.comparingInt((Path path) -> path.toString().length())
          .thenComparing(Path::toString);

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
    if (partitions.isStatic()) {
      Path file = stage.resolve("rows.parquet");
      long count = execution.run(rows.copy(namesInFiles(), file, "FORMAT parquet"));
      List<Path> files = count == 0 ? List.of() : List.of(file);
      return new Written(count, List.of(change(partitions.staticValues(), files)));
    }
    long count = execution.run(partitionedCopy(rows, stage));
    List<Change> changes = new ArrayList<>();
    for (Path folder : list(stage)) {
      String name = folder.getFileName().toString();
      int number = Integer.parseInt(name.substring(name.indexOf('=') + 1));
      changes.add(change(partitions.values(number), list(folder)));
    }
    return new Written(count, changes);
  }

  private String partitionedCopy(Rows rows, Path stage) {
    String values =
        rows.namedAs(namesInFiles())
            + ", "
            + rows.partitions().numberSql(execution)
            + " AS "
            + PARTITION_COLUMN;
    String options = "FORMAT parquet, PARTITION_BY (" + PARTITION_COLUMN + ")";
    if (rows.sorted()) {
      // Partitioning shuffles rows. DuckDB can restore their order only by a column of the file.
      values += ", row_number() OVER () AS " + PLACE_COLUMN;
      options += ", ORDER_BY (" + PLACE_COLUMN + ")";
    }
    return "COPY (SELECT %s FROM (%s)) TO %s (%s)"
        .formatted(values, rows.sql(), SqlText.string(stage.toString()), options);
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

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.sorted(AS_NUMBERED).toList();
    }
  }
}
