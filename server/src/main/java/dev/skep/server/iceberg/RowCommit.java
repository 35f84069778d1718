package dev.skep.server.iceberg;

import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.IcebergFile;
import dev.skep.server.table.Commit;
import dev.skep.storage.FolderStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Gathers the files that one statement adds and removes, and makes one snapshot of them. */
final class RowCommit {
  private final org.apache.iceberg.Table table;
  private final StoreIo io;
  private final PartitionSpec spec;
  private final @Nullable Snapshot seen;
  private final Map<String, DataFile> byStaged = new LinkedHashMap<>();
  private final List<DataFile> removed = new ArrayList<>();
  private boolean replacesPartitions;
  private @Nullable Expression emptied;
  private boolean fromItself;
  private boolean appends;

  /**
   * @param table as the statement has seen it
   */
  RowCommit(org.apache.iceberg.Table table, StoreIo io) {
    this.table = table;
    this.io = io;
    this.spec = table.spec();
    this.seen = table.currentSnapshot();
  }

  void add(Change.WriteIceberg write, Commit commit) throws IOException {
    for (IcebergFile file : write.files()) {
      FolderStore.Entry staged = commit.folders().stagedFile(file.uri());
      byStaged.put(staged.uri(), NewFiles.describe(table, spec, file, staged.size()));
    }
    appends = appends || !write.overwrite();
    if (write.overwrite()) {
      replacesPartitions = spec.isPartitioned();
      if (!replacesPartitions) {
        removeWhere(Expressions.alwaysTrue());
      }
      if (replacesPartitions
          && seen != null
          && seen.dataManifests(io).stream()
              .anyMatch(
                  manifest ->
                      manifest.partitionSpecId() != spec.specId()
                          && (manifest.hasAddedFiles() || manifest.hasExistingFiles()))) {
        throw earlierSpec(write.table());
      }
    }
  }

  void remove(DataFile file) {
    removed.add(file);
  }

  void removeWhere(Expression rows) {
    emptied = emptied == null ? rows : Expressions.or(emptied, rows);
  }

  void commit(QualifiedName name) {
    if (replacesPartitions && appends) {
      throw Failures.unsupported(
          "one statement that overwrites dynamic partitions of "
              + name
              + " and writes to it in another way");
    }
    byStaged.forEach((staged, file) -> io.move(staged, file.location()));
    try {
      if (emptied != null || !removed.isEmpty() || (fromItself && !byStaged.isEmpty())) {
        overwrite();
      } else if (!byStaged.isEmpty() && replacesPartitions) {
        ReplacePartitions replace =
            table.newReplacePartitions().validateNoConflictingData().validateNoConflictingDeletes();
        if (seen != null) {
          replace.validateFromSnapshot(seen.snapshotId());
        }
        byStaged.values().forEach(replace::addFile);
        replace.commit();
      } else if (!byStaged.isEmpty()) {
        AppendFiles append = table.newAppend();
        byStaged.values().forEach(append::appendFile);
        append.commit();
      }
    } catch (ValidationException e) {
      throw String.valueOf(e.getMessage()).startsWith("Cannot delete file where some")
          ? earlierSpec(name)
          : Failures.conflict(name, e);
    }
  }

  /**
   * The statement's changes followed from what it read, so they hold only if that is all there is.
   */
  void requireUnchanged() {
    fromItself = true;
  }

  /** For a commit that is known to have failed. */
  void discard() {
    byStaged.values().forEach(file -> io.deleteFile(file.location()));
  }

  private static SkepException earlierSpec(QualifiedName table) {
    return Failures.unsupported(
        "INSERT OVERWRITE of "
            + table
            + ", which holds files of an earlier partition spec. Use DELETE and INSERT");
  }

  private void overwrite() {
    OverwriteFiles overwrite =
        table
            .newOverwrite()
            .conflictDetectionFilter(emptied != null ? emptied : Expressions.alwaysTrue())
            .validateNoConflictingData()
            .validateNoConflictingDeletes();
    if (seen != null) {
      overwrite.validateFromSnapshot(seen.snapshotId());
    }
    if (emptied != null) {
      overwrite.overwriteByRowFilter(emptied);
    }
    removed.forEach(overwrite::deleteFile);
    byStaged.values().forEach(overwrite::addFile);
    overwrite.commit();
  }
}
