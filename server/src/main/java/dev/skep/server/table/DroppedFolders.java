package dev.skep.server.table;

import com.google.common.collect.TreeMultiset;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Invocation;
import dev.skep.storage.Uris;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides which folders a commit deletes. As in Hive, a managed table owns its LOCATION; but a
 * folder stays if another table reads it, and an external table's always does.
 */
final class DroppedFolders {
  private final TableStorage storage;
  private final Invocation invocation;
  private final String scope;
  private final Map<QualifiedName, Optional<Known>> known = new HashMap<>();
  private final List<StoredTable> owners = new ArrayList<>();
  private final List<String> dropped = new ArrayList<>();
  private final List<String> truncated = new ArrayList<>();

  DroppedFolders(TableStorage storage, Invocation invocation, List<Change> changes) {
    this.storage = storage;
    this.invocation = invocation;
    this.scope = TemporaryTables.scope(invocation.session());
    changes.forEach(this::consider);
    if (!dropped.isEmpty()) {
      NavigableSet<String> inUse =
          new TreeSet<>(
              storage.tables().locationsBeside(owners.stream().map(StoredTable::id).toList()));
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
          known(drop.table())
              .map(Known::stored)
              .ifPresent(stored -> drop(stored, stored.table().location()));
      case Change.DropPartition drop ->
          known(drop.table())
              .ifPresent(table -> dropPartition(table, table.folders().get(drop.partition())));
      case Change.Truncate truncate ->
          known(truncate.table())
              .map(table -> table.folders().get(truncate.partition()))
              .ifPresent(folder -> truncated.add(storage.locations().check(folder, true)));
      default -> {}
    }
  }

  private void dropPartition(Known table, @Nullable String folder) {
    if (folder != null
        && table.sorted().count(folder) == 1
        && !anyBelow(table.sorted().elementSet(), folder)) {
      drop(table.stored(), folder);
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

  private boolean mayDelete(String folder, NavigableSet<String> inUse) {
    try {
      storage.locations().check(folder, true);
    } catch (SkepException e) {
      invocation.warn("The files in " + folder + " were kept: " + e.detail());
      return false;
    }
    if (isRead(folder, inUse)) {
      invocation.warn("The files in " + folder + " were kept, because another table reads them.");
      return false;
    }
    return true;
  }

  private static boolean isRead(String folder, NavigableSet<String> inUse) {
    for (String step = folder; !step.endsWith("/"); step = Uris.parent(step)) {
      if (inUse.contains(step)) {
        return true;
      }
    }
    return anyBelow(inUse, folder);
  }

  private static boolean anyBelow(NavigableSet<String> locations, String folder) {
    String next = locations.ceiling(folder + "/");
    return next != null && Uris.isWithin(next, folder);
  }

  private Optional<Known> known(QualifiedName name) {
    return known.computeIfAbsent(name, _ -> storage.snapshots().find(name, scope).map(Known::of));
  }

  /** A table with its partitions' folders, by their values and in order. */
  private record Known(
      StoredTable stored, Map<List<String>, String> folders, TreeMultiset<String> sorted) {
    static Known of(Snapshot snapshot) {
      Map<List<String>, String> folders = new HashMap<>();
      for (Partition partition : snapshot.partitions().all()) {
        if (partition.location() != null) {
          folders.put(partition.values(), partition.location());
        }
      }
      return new Known(snapshot.stored(), folders, TreeMultiset.create(folders.values()));
    }
  }
}
