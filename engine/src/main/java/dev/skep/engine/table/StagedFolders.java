package dev.skep.engine.table;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileSystems;
import dev.skep.model.PartitionNames;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Where a write puts the files for each folder, and the changes that move them there. */
final class StagedFolders {
  private final StatementContext context;
  private final FileSystems files;
  private final @Nullable Table table;
  private final String location;
  private final boolean overwrite;
  private final String fileName;
  private final Map<List<String>, String> existing;
  private final Map<String, String> stages = new HashMap<>();
  private final List<Change> changes = new ArrayList<>();

  /** Without a target, the location is a plain directory. */
  StagedFolders(
      StatementContext context,
      FileSystems files,
      Destination.@Nullable IntoTable target,
      String location,
      boolean overwrite) {
    this.context = context;
    this.files = files;
    this.table = target == null ? null : target.table().table();
    this.location = location;
    this.overwrite = overwrite;
    // Files are read in the order of their names, so later rows come later.
    this.fileName = "part-" + context.startTime().toEpochMilli() + "-" + UUID.randomUUID();
    this.existing = target == null ? Map.of() : target.folders();
  }

  /** Makes an empty folder for a partition's rows, and gives the location of a new file in it. */
  String stage(List<String> values) throws IOException {
    String target = existing.get(values);
    boolean isNew = target == null;
    if (target == null) {
      target =
          table == null
              ? location
              : PartitionNames.folder(location, table.partitionColumns(), values);
    }
    // A move is atomic only within one file system, and a partition may lie on another.
    String root = target.startsWith(location + "/") ? location : target;
    String staged =
        stages.computeIfAbsent(root, _ -> context.ask(new Request.Stage(root)).orElseThrow());
    if (!values.isEmpty()) {
      staged += "/" + changes.size();
      Path local = Uris.localPath(staged);
      if (local != null) {
        Files.createDirectory(local);
      } else {
        files.hadoop(staged).mkdirs(Uris.hadoopPath(staged));
      }
    }
    changes.add(new Change.PublishFolder(staged, target, overwrite));
    if (table != null && isNew && !values.isEmpty()) {
      changes.add(new Change.AddPartition(table.name(), new Partition(values, target), true));
    }
    return staged + "/" + fileName;
  }

  List<Change> changes() {
    return changes;
  }
}
