package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.registry.table.PartitionIndex.Entry;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keeps the partitions of a table in Skep's catalog described as their files are. */
record PartitionShapes(Snapshot snapshot, Listings listings) {
  /** What must be recorded together with a change to the table. */
  List<Change> following(Change change) {
    return switch (change) {
      case Change.AlterTable alter -> altered(alter);
      case Change.Truncate truncate -> reshape(truncate.partition(), _ -> Shape.NONE);
      case Change.WriteFolder write -> written(write.partition(), write.overwrite());

      case Change.WriteFiles write when write.overwrite() || anyLoaded(write.files()) ->
          written(write.partition(), write.overwrite());
      case Change.WriteFiles write ->
          reshape(
              write.partition(),
              before ->
                  Shape.isBinary(before.of(snapshot.stored().table()))
                      ? before
                      : before.withColumns(List.of()));
      default -> List.of();
    };
  }

  private List<Change> altered(Change.AlterTable alter) {
    Table old = snapshot.stored().table();
    Table altered = alter.altered();
    if (!Objects.equals(old.location(), altered.location())) {
      return reshape(List.of(), _ -> Shape.NONE);
    }
    if (old.columns().equals(altered.columns()) && old.storage().equals(altered.storage())) {
      return List.of();
    }
    List<String> lost =
        old.columns().stream().map(TableColumn::name).filter(name -> !alter.keeps(name)).toList();
    List<Change> changes = new ArrayList<>();
    for (Partition partition : snapshot.partitions().all()) {
      List<DataFile> files = snapshot.partitions().find(partition.values()).orElseThrow().files();
      boolean loaded = anyLoaded(files);
      if (loaded || partition.location() != null) {
        boolean holdsLost =
            !lost.isEmpty()
                && (loaded
                    || !listings.files(Objects.requireNonNull(partition.location())).isEmpty());
        changes.addAll(
            reshape(
                partition.values(),
                before -> {
                  Shape after = before.after(old, altered, alter.cascade());
                  return holdsLost
                      ? new Shape(
                          after.storage(),
                          after.columns(),
                          Stream.concat(after.dropped().stream(), lost.stream()).toList())
                      : after;
                }));
      } else if (!files.isEmpty()) {
        // What INSERT wrote has no format to keep.
        changes.addAll(
            reshape(
                partition.values(),
                before ->
                    Shape.isBinary(before.of(old))
                        ? before
                        : before.withColumns(
                            before.after(old, altered, alter.cascade()).columns())));
      }
    }
    return changes;
  }

  /** New files have the table's columns, and on their own its format too. */
  private List<Change> written(List<String> partition, boolean overwrite) {
    Table table = snapshot.stored().table();
    return reshape(
        partition,
        before -> {
          if (!overwrite && !Shape.canBeReadAs(before.of(table), table.columns())) {
            throw new SkepException(
                ErrorCode.INVALID_OPERATION,
                "The files of %s have the types from before an ALTER, and in their format cannot lie beside new ones. First rewrite them with INSERT OVERWRITE."
                    .formatted(table.name()));
          }
          return overwrite ? Shape.NONE : before.withColumns(List.of());
        });
  }

  private List<Change> reshape(List<String> partition, UnaryOperator<Shape> edit) {
    StoredTable stored = snapshot.stored();
    return snapshot
        .partitions()
        .find(partition)
        .map(Entry::shape)
        .flatMap(before -> Optional.of(edit.apply(before)).filter(after -> !after.equals(before)))
        .<Change>map(
            after -> new Change.Reshape(stored.table().name(), stored.revision(), partition, after))
        .stream()
        .toList();
  }

  private static boolean anyLoaded(List<DataFile> files) {
    return files.stream().anyMatch(file -> file.writtenColumns().isEmpty());
  }
}
