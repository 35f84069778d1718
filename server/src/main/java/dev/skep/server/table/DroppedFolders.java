package dev.skep.server.table;

import dev.skep.protocol.QualifiedName;
import dev.skep.protocol.SkepException;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Table;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.statement.Invocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides which folders a commit deletes. As in Hive, a managed table owns its LOCATION; but a
 * folder stays if another table reads it, and an external table's always does.
 */
final class DroppedFolders {
  private final TableStorage storage;
  private final Invocation invocation;
  private final String scope;
  private final Map<QualifiedName, Optional<Snapshot>> snapshots = new HashMap<>();
  private final List<StoredTable> owners = new ArrayList<>();
  private final List<String> dropped = new ArrayList<>();
  private final List<String> truncated = new ArrayList<>();

  DroppedFolders(TableStorage storage, Invocation invocation, List<Change> changes) {
    this.storage = storage;
    this.invocation = invocation;
    this.scope = TemporaryTables.scope(invocation.session());
    changes.forEach(this::consider);
    if (!dropped.isEmpty()) {
      List<String> inUse =
          storage
              .tables()
              .locationsBeside(owners.stream().map(StoredTable::id).distinct().toList());
      dropped.removeIf(folder -> !mayDelete(folder, inUse));
    }
  }

  /** These go with all that they hold. */
  List<String> dropped() {
    return dropped;
  }

  /** These lose the files that readers see. */
  List<String> truncated() {
    return truncated;
  }

  /** The tables on whose descriptions the decision rests. */
  List<StoredTable> owners() {
    return owners;
  }

  private void consider(Change change) {
    switch (change) {
      case Change.DropDatabase(String name, boolean cascade) when cascade ->
          storage
              .tables()
              .list(name, scope)
              .forEach(stored -> drop(stored, stored.table().location()));
      case Change.DropTable drop ->
          snapshot(drop.table())
              .map(Snapshot::stored)
              .ifPresent(stored -> drop(stored, stored.table().location()));
      case Change.DropPartition drop ->
          snapshot(drop.table())
              .ifPresent(
                  snapshot ->
                      snapshot
                          .partition(drop.partition())
                          .ifPresent(partition -> dropPartition(snapshot, partition)));
      case Change.Truncate truncate ->
          snapshot(truncate.table())
              .flatMap(snapshot -> snapshot.partition(truncate.partition()))
              .map(Partition::location)
              .ifPresent(folder -> truncated.add(storage.locations().check(folder, true)));
      default -> {}
    }
  }

  private void dropPartition(Snapshot snapshot, Partition partition) {
    String folder = partition.location();
    if (folder != null
        && snapshot.stored().table().kind() == Table.Kind.MANAGED_TABLE
        && snapshot.partitions().stream()
                .map(Partition::location)
                .filter(other -> other != null && Uris.isWithin(other, folder))
                .count()
            == 1) {
      drop(snapshot.stored(), folder);
    }
  }

  private void drop(StoredTable stored, @Nullable String folder) {
    String root = stored.table().location();
    if (stored.table().kind() == Table.Kind.MANAGED_TABLE
        && root != null
        && folder != null
        && Uris.isWithin(folder, root)) {
      if (!owners.contains(stored)) {
        owners.add(stored);
      }
      dropped.add(folder);
    }
  }

  private boolean mayDelete(String folder, List<String> inUse) {
    try {
      storage.locations().check(folder, true);
    } catch (SkepException e) {
      invocation.warn("The files in " + folder + " were kept: " + e.detail());
      return false;
    }
    if (Uris.overlap(List.of(folder), inUse)) {
      invocation.warn("The files in " + folder + " were kept, because another table reads them.");
      return false;
    }
    return true;
  }

  private Optional<Snapshot> snapshot(QualifiedName name) {
    return snapshots.computeIfAbsent(name, _ -> storage.snapshots().find(name, scope));
  }
}
