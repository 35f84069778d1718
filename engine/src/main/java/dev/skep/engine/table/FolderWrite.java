package dev.skep.engine.table;

import static java.util.stream.Collectors.joining;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.Query;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.parquet.PlainParquet;
import dev.skep.engine.plan.Column;
import dev.skep.storage.Folders;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** Writes rows in a table's declared format, into a staged folder for each partition. */
record FolderWrite(Formats formats, TableFormat format, StagedFolders folders) {
  Written write(Rows rows) throws IOException {
    DynamicPartitions partitions = rows.partitions();
    // Staged even for no rows: an overwrite still empties the folder.
    String only = partitions.isStatic() ? folders.stage(partitions.staticValues()) : null;
    Optional<PlainParquet> plain = PlainParquet.of(format, rows.data(), formats.context().conf());
    // DuckDB could keep the order of partitioned rows only by a column of the file.
    long count =
        plain.isPresent() && (only != null || !rows.sorted())
            ? copy(rows, plain.get(), only)
            : stream(rows, only);
    return new Written(count, folders.changes());
  }

  /** DuckDB writes only to the local disk, and names a partition's files itself. */
  private long copy(Rows rows, PlainParquet parquet, @Nullable String only) throws IOException {
    Execution execution = formats.execution();
    Path scratch = Files.createTempDirectory("rows");
    try {
      if (only != null) {
        Path file = Objects.requireNonNullElse(Uris.localPath(only), scratch.resolve("rows"));
        long count =
            execution.run(
                rows.copy(parquet.select(), file, parquet.options() + ", WRITE_EMPTY_FILE false"));
        if (Files.exists(file)) {
          place(parquet, file, only);
        }
        return count;
      }
      Rows.Partitioned written =
          rows.copyByPartition(execution, parquet.select(), scratch, parquet.options());
      for (var partition : written.files().entrySet()) {
        String name = folders.stage(partition.getKey());
        for (int i = 0; i < partition.getValue().size(); i++) {
          place(parquet, partition.getValue().get(i), i == 0 ? name : name + "-" + i);
        }
      }
      return written.count();
    } finally {
      Folders.delete(scratch);
    }
  }

  private void place(PlainParquet parquet, Path file, String target) throws IOException {
    formats.context().checkCancelled();
    parquet.finish(file);
    formats.files().store(target).move(file.toString(), target);
  }

  /** One partition after the other, because an open ORC or Parquet file holds much memory. */
  private long stream(Rows rows, @Nullable String only) {
    Execution execution = formats.execution();
    List<TypeInfo> dataTypes = rows.data().stream().map(Column::type).toList();
    String names = rows.data().stream().map(Column::sqlName).collect(joining(", "));
    String sql =
        "SELECT %s, %s AS part FROM (%s)"
            .formatted(
                names, only == null ? rows.partitions().numberSql(execution) : "0", rows.sql());
    if (only == null) {
      sql += rows.sorted() ? " ORDER BY part, row_number() OVER ()" : " ORDER BY part";
    }
    List<TypeInfo> types = new ArrayList<>(dataTypes);
    types.add(TypeInfoFactory.intTypeInfo);
    Map<Integer, String> staged = new HashMap<>();
    ParallelWrite.Places places =
        partition -> {
          synchronized (staged) {
            String file = only != null ? only : staged.get(partition);
            if (file == null) {
              file = folders.stage(rows.partitions().values(partition));
              staged.put(partition, file);
            }
            return file;
          }
        };
    try (Query query = execution.start(sql, types)) {
      return new ParallelWrite(
              format, formats.writers(format, dataTypes), places, query, types, only == null)
          .write(rows.sorted() ? 1 : execution.threadCount());
    }
  }
}
