package dev.skep.server.iceberg;

import dev.skep.model.Domain;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.table.Commit;
import dev.skep.server.table.Connector;
import dev.skep.server.table.Ledger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An Iceberg table as of a snapshot, branch or tag that a query has named. */
record PastSnapshot(StoredTable stored, IcebergScan scan, Ledger ledger) implements Connector {
  @Override
  public TableSnapshot describe() {
    return new TableSnapshot(stored.id(), stored.table(), stored.revision(), 1);
  }

  @Override
  public List<Partition> partitions(Domain domain) {
    return List.of(new Partition(List.of(), stored.table().location()));
  }

  @Override
  public Stream<Split> splits(List<List<String>> partitions, Domain domain) {
    return partitions.isEmpty()
        ? Stream.of()
        : Failures.named(stored.table().name(), () -> scan.splits(domain)).stream();
  }

  @Override
  public Optional<String> refusal(Action action) {
    return Optional.of("only its present rows can change");
  }

  @Override
  public WriteTarget beginWrite(List<String> leading) {
    throw new IllegalStateException("every write is refused");
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) {
    throw new IllegalStateException("every change is refused");
  }
}
