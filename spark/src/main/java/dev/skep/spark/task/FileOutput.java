package dev.skep.spark.task;

import dev.skep.engine.format.FileSystems;
import dev.skep.engine.table.Written;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.storage.Folders;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * Where one attempt at a task writes. It has folders and names of its own within the statement's
 * stages, and only those that a successful attempt reports are committed.
 */
final class FileOutput {
  private final TaskStatement context;
  private final Map<String, String> stages;
  private final FileSystems systems;

  FileOutput(TaskStatement context, Map<String, String> stages) {
    this.context = context;
    this.stages = stages;
    this.systems = new FileSystems(context);
  }

  /** Answers the table writer as the daemon would. */
  String stage(String root) throws IOException {
    String stage = statementStage(root);
    String own = stage + "/" + UUID.randomUUID();
    if (Uris.localPath(own) instanceof Path local) {
      Files.createDirectory(local);
    } else if (root.equals(WriteTarget.Place.WAREHOUSE.root())) {
      // DuckDB writes only to the local disk.
      Path local = Files.createDirectory(context.newPath());
      context.own(() -> Folders.delete(local));
      return local.toString();
    } else {
      systems.store(own).makeFolder(own);
    }
    return own;
  }

  /** The same, with a managed table's files moved to the warehouse's stage if that is remote. */
  Written publish(Written written) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (Change change : written.changes()) {
      if (change instanceof Change.WriteFiles write) {
        List<DataFile> files = new ArrayList<>();
        for (DataFile file : write.files()) {
          files.add(upload(file));
        }
        changes.add(
            new Change.WriteFiles(
                write.table(), write.revision(), write.partition(), files, write.overwrite()));
      } else {
        changes.add(change);
      }
    }
    return new Written(written.rows(), changes);
  }

  private DataFile upload(DataFile file) throws IOException {
    String stage = statementStage(WriteTarget.Place.WAREHOUSE.root());
    if (Uris.localPath(stage) != null) {
      return file;
    }
    context.checkCancelled();
    String target = stage + "/" + UUID.randomUUID() + "-rows.parquet";
    try (OutputStream out = systems.store(target).create(target)) {
      Files.copy(Path.of(file.path()), out);
    }
    return new DataFile(target, file.size(), file.writtenColumns());
  }

  private String statementStage(String location) {
    return Objects.requireNonNull(stages.get(location), location);
  }
}
