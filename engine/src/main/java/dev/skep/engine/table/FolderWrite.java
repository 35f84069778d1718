package dev.skep.engine.table;

import static java.util.stream.Collectors.joining;

import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.Query;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.parquet.PlainParquet;
import dev.skep.engine.format.serde.FormatClasses;
import dev.skep.engine.format.serde.SerDeWriter;
import dev.skep.engine.plan.Column;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Writes rows in a table's declared format, into a staged folder for each partition. */
final class FolderWrite {
  private final Execution execution;
  private final Configuration conf;
  private final TableFormat format;
  private final FormatClasses classes;
  private final StagedFolders folders;
  private long currentPartition = -1;

  FolderWrite(
      Execution execution,
      Configuration conf,
      TableFormat format,
      FormatClasses classes,
      StagedFolders folders) {
    this.execution = execution;
    this.conf = conf;
    this.format = format;
    this.classes = classes;
    this.folders = folders;
  }

  Written write(Rows rows) throws IOException {
    List<TypeInfo> types = rows.data().stream().map(Column::type).toList();
    if (format.isOrc() && types.toString().contains(serdeConstants.TIMESTAMPLOCALTZ_TYPE_NAME)) {
      // Hive's ORC writer takes such values without complaint, and stores none of them.
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "writing timestamp with local time zone as ORC. Use timestamp");
    }
    long count = rows.partitions().isStatic() ? writeOne(rows, types) : writeEach(rows, types);
    return new Written(count, folders.changes());
  }

  private long writeOne(Rows rows, List<TypeInfo> types) throws IOException {
    // Staged even for no rows: an overwrite still empties the folder.
    String file = folders.stage(rows.partitions().staticValues());
    Path local = Uris.localPath(file);
    Optional<String> options = PlainParquet.copyOptions(format, types, conf);
    if (local != null && options.isPresent()) {
      return execution.run(rows.copy(format.columnNames(), local, options.get()));
    }
    String sql = "SELECT " + names(rows) + " FROM (" + rows.sql() + ")";
    try (Query query = execution.start(sql, types)) {
      int threads = rows.sorted() ? 1 : execution.threadCount();
      return new ParallelWrite(format, classes, query, types).write(file, threads);
    }
  }

  /** One partition after the other, because an open ORC or Parquet file holds much memory. */
  private long writeEach(Rows rows, List<TypeInfo> dataTypes) throws IOException {
    String sql =
        "SELECT %1$s, part FROM (SELECT %1$s, %2$s AS part, row_number() OVER () AS place FROM (%3$s)) ORDER BY part, place"
            .formatted(names(rows), rows.partitions().numberSql(execution), rows.sql());
    List<TypeInfo> types = new ArrayList<>(dataTypes);
    types.add(TypeInfoFactory.intTypeInfo);
    VectorReader[] columns = Chunk.readers(types);
    long count = 0;
    try (var writer = new SerDeWriter(format, classes, dataTypes);
        Query query = execution.start(sql, types)) {
      while (true) {
        try (Chunk chunk = query.next()) {
          if (chunk == null) {
            writer.end();
            return count;
          }
          chunk.bind(columns);
          distribute(rows, writer, columns, chunk.size());
          count += chunk.size();
        }
      }
    }
  }

  private static String names(Rows rows) {
    return rows.data().stream().map(Column::sqlName).collect(joining(", "));
  }

  private void distribute(Rows rows, SerDeWriter writer, VectorReader[] columns, int size)
      throws IOException {
    VectorReader numbers = columns[columns.length - 1];
    for (int from = 0; from < size; ) {
      if (numbers.getLong(from) != currentPartition) {
        currentPartition = numbers.getLong(from);
        writer.begin(folders.stage(rows.partitions().values((int) currentPartition)));
      }
      int to = from + 1;
      while (to < size && numbers.getLong(to) == currentPartition) {
        to++;
      }
      writer.write(columns, from, to);
      from = to;
    }
  }
}
