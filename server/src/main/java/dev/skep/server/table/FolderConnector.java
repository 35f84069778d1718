package dev.skep.server.table;

import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.registry.table.PartitionIndex;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A table of Skep's catalog whose rows are whatever its partitions' folders hold. */
final class FolderConnector implements Connector {
  private final Snapshot snapshot;
  private final OwnLedger ledger;
  private final Listings listings;
  private final FolderWrites writes;

  FolderConnector(Snapshot snapshot, OwnLedger ledger, Listings listings) {
    this.snapshot = snapshot;
    this.ledger = ledger;
    this.listings = listings;
    this.writes = new FolderWrites(this);
  }

  @Override
  public StoredTable stored() {
    return snapshot.stored();
  }

  @Override
  public TableSnapshot describe() {
    return snapshot.forWorker();
  }

  @Override
  public List<Partition> partitions(Domain domain) {
    return snapshot.partitions().select(domain);
  }

  @Override
  public Optional<Partition> partition(List<String> values) {
    return snapshot.partitions().find(values).map(PartitionIndex.Entry::partition);
  }

  @Override
  public Stream<Split> splits(List<List<String>> partitions, Domain domain) {
    List<Partition> wanted =
        partitions.stream()
            .flatMap(values -> partition(values).stream())
            .filter(partition -> partition.location() != null)
            .toList();
    if (listings.prefetch(
        wanted.stream().map(Partition::location).filter(Objects::nonNull).toList())) {
      requireOneMoment(wanted);
    }
    return wanted.stream().flatMap(this::splits);
  }

  private Stream<Split> splits(Partition partition) {
    Split.Layout layout = shape(partition.values()).layout(Split.Origin.FOUND);
    return listings.files(Objects.requireNonNull(partition.location())).stream()
        .map(file -> new Split(file.location(), file.size(), partition.values(), layout));
  }

  /**
   * Folders are listed after the snapshot, and must not show one part of a write to several
   * partitions.
   */
  private void requireOneMoment(List<Partition> listed) {
    if (listed.getFirst().values().isEmpty()) {
      return;
    }
    List<Partition> written =
        ledger
            .latest(snapshot.stored())
            .filter(latest -> !latest.stored().equals(snapshot.stored()))
            .map(latest -> latest.partitions().changedAfter(snapshot.stored().contentRevision()))
            .orElse(List.of());
    if (written.size() > 1 && !Collections.disjoint(new HashSet<>(written), listed)) {
      throw Listings.conflict(String.valueOf(listed.getFirst().location()));
    }
  }

  @Override
  public Shape shape(List<String> partition) {
    return snapshot.shape(partition);
  }

  @Override
  public Optional<String> refusal(Action action) {
    return action == Action.CHANGE_ROWS
            && snapshot.stored().table().kind() == Table.Kind.EXTERNAL_TABLE
        ? Optional.of(
            "it is an external table, and so not transactional. Use INSERT OVERWRITE, or a managed table")
        : Optional.empty();
  }

  @Override
  public WriteTarget beginWrite(List<String> leading) {
    return writes.begin(leading);
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) throws IOException {
    return withShapes(writes.prepare(change, commit), change);
  }

  /** The changes to record for one that was asked for, and what they do to partitions' shapes. */
  List<Change> withShapes(List<Change> recorded, Change asked) {
    return Stream.concat(
            recorded.stream(), new PartitionShapes(snapshot, listings).following(asked).stream())
        .toList();
  }

  @Override
  public Ledger ledger() {
    return ledger;
  }
}
