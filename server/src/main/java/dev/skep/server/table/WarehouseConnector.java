package dev.skep.server.table;

import dev.skep.model.Domain;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.registry.table.Snapshots.Snapshot;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table whose files the catalog lists.
 *
 * @param folders reads those of its partitions that were given a LOCATION
 */
record WarehouseConnector(Snapshot snapshot, FolderConnector folders) implements Connector {
  @Override
  public TableSnapshot describe() {
    return snapshot.forWorker();
  }

  @Override
  public List<Partition> partitions(Domain domain) {
    return snapshot.partitions().select(domain);
  }

  @Override
  public Stream<Split> splits(List<List<String>> partitions, Domain domain) {
    return partitions.stream()
        .flatMap(values -> snapshot.partitions().find(values).stream())
        .flatMap(
            entry ->
                Stream.concat(
                    folders.splits(entry.partition()),
                    entry.files().stream()
                        .filter(file -> file.size() > 0)
                        .map(file -> Split.of(file, entry.partition().values()))));
  }
}
