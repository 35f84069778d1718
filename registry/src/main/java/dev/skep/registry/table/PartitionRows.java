package dev.skep.registry.table;

import dev.skep.model.TableColumn;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.registry.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Writes the rows of partitions and files, within one transaction. */
final class PartitionRows {
  private static final String ONE = "table_id = ? AND partition_values = ?";

  record Row(@Nullable String location, long contentRevision, Shape shape) {}

  private final Handle handle;
  private final long revision;
  private final Instant now;
  private int fileCount;

  PartitionRows(Handle handle, long revision, Instant now) {
    this.handle = handle;
    this.revision = revision;
    this.now = now;
  }

  Optional<Row> find(String table, List<String> values) {
    return handle
        .select(
            "SELECT location, content_revision, shape FROM table_partitions WHERE " + ONE,
            table,
            Json.write(values))
        .map((row, _) -> new Row(row.getString(1), row.getLong(2), shape(row.getString(3))))
        .findOne();
  }

  void add(String table, List<String> values, @Nullable String location) {
    handle
        .createUpdate("INSERT INTO table_partitions VALUES (?, ?, ?, ?, NULL)")
        .bind(0, table)
        .bind(1, Json.write(values))
        .bind(2, location)
        .bind(3, revision)
        .execute();
  }

  void alter(String table, List<String> values, Partition altered) {
    handle
        .createUpdate(
            "UPDATE table_partitions SET partition_values = ?, location = ?, content_revision = ? WHERE "
                + ONE)
        .bind(0, Json.write(altered.values()))
        .bind(1, altered.location())
        .bind(2, revision)
        .bind(3, table)
        .bind(4, Json.write(values))
        .execute();
  }

  static Shape shape(@Nullable String json) {
    return json == null ? Shape.NONE : Json.read(json, Shape.class);
  }

  void reshape(String table, List<String> values, Shape shape) {
    handle.execute(
        "UPDATE table_partitions SET shape = NULLIF(?, ''), content_revision = ? WHERE " + ONE,
        shape.equals(Shape.NONE) ? "" : Json.write(shape),
        revision,
        table,
        Json.write(values));
  }

  void moveFiles(String table, List<String> values, String target) {
    handle.execute(
        "UPDATE table_files SET table_id = ? WHERE " + ONE, target, table, Json.write(values));
  }

  /** Drops the partitions that have no folder. */
  void dropListed(String table) {
    emptyAll(table);
    handle.execute("DELETE FROM table_partitions WHERE table_id = ? AND location IS NULL", table);
  }

  void drop(String table, List<String> values) {
    empty(table, values);
    handle.execute("DELETE FROM table_partitions WHERE " + ONE, table, Json.write(values));
  }

  void empty(String table, List<String> values) {
    // What this commit has added stays: two clauses of a multi-insert may meet in one partition.
    retire(ONE + " AND added_revision < ?", table, Json.write(values), revision);
    touch(table, values);
  }

  List<Partition> changedAfter(String table, long seen) {
    return handle
        .select(
            "SELECT partition_values, location FROM table_partitions WHERE table_id = ? AND content_revision > ?",
            table,
            seen)
        .map(
            (row, _) ->
                new Partition(Json.readList(row.getString(1), String[].class), row.getString(2)))
        .list();
  }

  /** False if the partition lacks one of them. */
  boolean removeFiles(String table, List<String> values, List<String> files) {
    for (String file : files) {
      if (retire(ONE + " AND path = ?", table, Json.write(values), file) == 0) {
        return false;
      }
    }
    if (!files.isEmpty()) {
      touch(table, values);
    }
    return true;
  }

  void emptyAll(String table) {
    retire("table_id = ?", table);
  }

  void addFiles(String table, List<String> values, List<DataFile> files) {
    try (PreparedBatch batch =
        handle.prepareBatch("INSERT INTO table_files VALUES (?, ?, ?, ?, ?, ?, ?)")) {
      for (DataFile file : files) {
        batch.add(
            file.path(),
            table,
            Json.write(values),
            revision,
            fileCount++,
            file.size(),
            Json.write(file.writtenColumns()));
      }
      batch.execute();
    }
    touch(table, values);
  }

  /** Written columns follow the table's. One that the table has lost is never found again. */
  void renameColumns(String table, UnaryOperator<String> newName) {
    for (String layout :
        handle
            .select("SELECT DISTINCT written_columns FROM table_files WHERE table_id = ?", table)
            .mapTo(String.class)
            .list()) {
      List<TableColumn> columns =
          Json.readList(layout, TableColumn[].class).stream()
              .map(
                  column ->
                      new TableColumn(
                          newName.apply(column.name()), column.type(), column.comment()))
              .toList();
      handle.execute(
          "UPDATE table_files SET written_columns = ? WHERE table_id = ? AND written_columns = ?",
          Json.write(columns),
          table,
          layout);
    }
  }

  void touch(String table, List<String> values) {
    handle.execute(
        "UPDATE table_partitions SET content_revision = ? WHERE " + ONE,
        revision,
        table,
        Json.write(values));
  }

  private int retire(String condition, Object... arguments) {
    handle.execute(
        "INSERT INTO retired_files SELECT path, %d, %d FROM table_files WHERE %s"
            .formatted(revision, now.toEpochMilli(), condition),
        arguments);
    return handle.execute("DELETE FROM table_files WHERE " + condition, arguments);
  }
}
