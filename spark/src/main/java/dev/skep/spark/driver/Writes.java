package dev.skep.spark.driver;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.DynamicPartitions;
import dev.skep.engine.table.Written;
import dev.skep.protocol.table.Change;
import dev.skep.spark.wire.Work;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The driver's part in a write: the stages before the tasks run, and one set of changes after. */
final class Writes {
  private Writes() {}

  /** The folders that the table writer may ask a stage for, the warehouse among them. */
  static Set<String> locations(Destination destination) {
    return switch (destination) {
      case Destination.IntoDirectory into -> Set.of(into.uri());
      case Destination.IntoTable into -> locations(into);
    };
  }

  private static Set<String> locations(Destination.IntoTable into) {
    String root = into.table().table().location();

    Set<String> locations = new LinkedHashSet<>();
    locations.add(root == null ? Work.Output.Files.WAREHOUSE : root);
    for (String own : into.folders().values()) {
      if (root == null || !own.startsWith(root + "/")) {
        locations.add(own);
      }
    }
    return locations;
  }

  /**
   * One change for each partition of a managed table, or a second overwrite would undo the first.
   */
  static Written merge(List<Written> tasks, StatementContext context) {
    Map<List<String>, List<Change.WriteFiles>> byPartition = new LinkedHashMap<>();
    Set<String> folders = new HashSet<>();
    Set<Change> changes = new LinkedHashSet<>();
    for (Written task : tasks) {
      for (Change change : task.changes()) {
        if (change instanceof Change.WriteFiles write) {
          byPartition.computeIfAbsent(write.partition(), _ -> new ArrayList<>()).add(write);
        } else {
          changes.add(change);
        }
        if (change instanceof Change.PublishFolder publish) {
          folders.add(publish.target());
        }
      }
    }
    DynamicPartitions.checkCount(context, byPartition.size() + folders.size());
    for (List<Change.WriteFiles> writes : byPartition.values()) {
      Change.WriteFiles first = writes.getFirst();
      changes.add(
          new Change.WriteFiles(
              first.table(),
              first.revision(),
              first.partition(),
              writes.stream().flatMap(write -> write.files().stream()).toList(),
              first.overwrite()));
    }
    return new Written(tasks.stream().mapToLong(Written::rows).sum(), List.copyOf(changes));
  }
}
