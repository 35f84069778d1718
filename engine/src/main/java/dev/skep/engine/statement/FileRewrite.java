package dev.skep.engine.statement;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.skep.engine.bind.RowsByPartition;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.PartitionValues;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts new files in the place of some of a table's. */
record FileRewrite(Workspace workspace, TableSnapshot table) {
  /** The changes that take these files from their table. */
  List<Change> remove(List<Split> files) {
    List<Change> changes = new ArrayList<>();
    files.stream()
        .collect(groupingBy(Split::partition, mapping(Split::location, toList())))
        .forEach(
            (partition, locations) ->
                changes.add(
                    new Change.RemoveFiles(
                        table.table().name(), table.revision(), partition, locations)));
    return changes;
  }

  /**
   * Writes rows of the data and partition columns. It runs the plan once more for each partition
   * that has a place or format of its own.
   *
   * @param partitions all in which the rows lie, as {@link PartitionValues#written} gives them
   */
  List<Change> write(Plan rows, Set<List<String>> partitions, Destination.IntoTable into) {
    Map<List<String>, List<String>> special = new HashMap<>();
    for (List<String> values : into.exceptions().keySet()) {
      special.put(PartitionValues.written(table.table(), values), values);
    }
    special.keySet().retainAll(partitions);
    var divided = new RowsByPartition(workspace.binder(), rows);
    List<Change> changes = new ArrayList<>();
    for (List<String> values : special.values()) {
      var own =
          new Destination.IntoTable(
              table, values, false, into.usual(), Map.of(values, into.place(values)));
      changes.addAll(write(values.isEmpty() ? rows : divided.of(values), own));
    }
    if (special.size() < partitions.size()) {
      changes.addAll(write(divided.outside(special.values()), into));
    }
    return changes;
  }

  private List<Change> write(Plan rows, Destination destination) {
    return workspace.runner().write(workspace.planForFiles(rows), destination).changes();
  }
}
