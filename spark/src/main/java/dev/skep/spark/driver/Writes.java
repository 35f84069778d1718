package dev.skep.spark.driver;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.DynamicPartitions;
import dev.skep.engine.table.Written;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.WriteTarget;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The driver's part in a write: the stages before the tasks run, and one set of changes after. */
final class Writes {
  private Writes() {}

  /** Those for which the table writer may ask a stage. */
  static Set<String> roots(Destination destination) {
    return switch (destination) {
      case Destination.IntoDirectory into -> Set.of(into.uri());
      case Destination.IntoTable into ->
          Stream.concat(Stream.of(into.usual()), into.exceptions().values().stream())
              .map(WriteTarget.Place::root)
              .collect(Collectors.toSet());
    };
  }

  static Written merge(List<Written> tasks, StatementContext context) {
    List<Change> changes = tasks.stream().flatMap(task -> task.changes().stream()).toList();
    Set<List<String>> partitions = new HashSet<>();
    for (Change change : changes) {
      switch (change) {
        case Change.WriteFiles write -> partitions.add(write.partition());
        case Change.WriteFolder write -> partitions.add(write.partition());
        default -> {}
      }
    }
    DynamicPartitions.checkCount(context, partitions.size());
    return new Written(tasks.stream().mapToLong(Written::rows).sum(), changes);
  }
}
