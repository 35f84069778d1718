package dev.skep.engine.table;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileSystems;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.wire.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Where a write puts the files for each folder, and the changes that move them there. */
final class StagedFolders {
  private final StatementContext context;
  private final FileSystems files;
  private final Destination destination;
  private final String fileName;
  private final Map<String, String> stages = new HashMap<>();
  private final List<Change> changes = new ArrayList<>();

  StagedFolders(StatementContext context, FileSystems files, Destination destination) {
    this.context = context;
    this.files = files;
    this.destination = destination;
    // Files are read in the order of their names, so later rows come later.
    this.fileName =
        String.format(
            Locale.ROOT,
            "part-%d-%07d-%s",
            context.startTime().toEpochMilli(),
            context.taskPlace(),
            UUID.randomUUID());
  }

  /** Makes an empty folder for a partition's rows, and gives the location of a new file in it. */
  String stage(List<String> values) throws IOException {
    if (destination instanceof Destination.IntoTable into
        && !into.described(values).equals(into.described(into.staticValues()))) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          "a dynamic insert into the partition %s, which has another format than its table. Name its values in the PARTITION clause, or overwrite it"
              .formatted(PartitionNames.name(into.table().table().partitionColumns(), values)));
    }
    String root =
        switch (destination) {
          case Destination.IntoTable into -> into.place(values).root();
          case Destination.IntoDirectory into -> into.uri();
        };
    String staged =
        stages.computeIfAbsent(root, _ -> context.ask(new Request.Stage(root)).orElseThrow());
    if (!values.isEmpty()) {
      staged += "/" + changes.size();
      files.store(staged).makeFolder(staged);
    }
    changes.add(
        destination instanceof Destination.IntoTable into
            ? into.folder(values, staged)
            : new Change.PublishFolder(staged, root, true));
    return staged + "/" + fileName;
  }

  List<Change> changes() {
    return changes;
  }
}
