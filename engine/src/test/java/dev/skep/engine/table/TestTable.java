package dev.skep.engine.table;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.storage.LocalStore;
import dev.skep.storage.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a connector would know of a table.
 *
 * @param listed the files that lie in no partition's folder
 */
public record TestTable(Table table, List<Partition> partitions, List<Split> listed) {
  /** The same files under another description. */
  public TestTable describedAs(Table other) {
    return new TestTable(other, partitions, listed);
  }

  public TestTable only(Partition partition) {
    return new TestTable(
        table,
        List.of(partition),
        listed.stream().filter(split -> split.partition().equals(partition.values())).toList());
  }

  public List<Split> splits() {
    List<Split> splits = new ArrayList<>(listed);
    for (Partition partition : partitions) {
      if (partition.location() != null) {
        try {
          for (var file :
              new Stores(new LocalStore(), Map.of()).dataFiles(partition.location(), () -> {})) {
            splits.add(
                new Split(file.location(), file.size(), partition.values(), Split.Layout.FOUND));
          }
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
    return splits;
  }

  Plan.Scan scan(Map<Integer, Column> wanted, Domain domain) {
    return new Plan.Scan(
        new TableSnapshot("t", table, 1, partitions.size()), wanted, domain, splits());
  }
}
