package dev.skep.server.table;

import com.google.common.base.Suppliers;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.table.WriteTarget.Format;
import dev.skep.protocol.table.WriteTarget.Place;
import dev.skep.protocol.table.WriteTarget.Special;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The write side of a connector whose partitions are folders, whichever catalog describes them. As
 * in Hive, dropping takes the files along if the table is managed or asks for a purge.
 */
public final class FolderWrites {
  private final Connector connector;
  private final TableSnapshot snapshot;
  private final Table table;
  private final Supplier<FolderSet> taken;

  /** The folders that this commit has chosen for new partitions. */
  private final Map<List<String>, Partition> chosen = new HashMap<>();

  public FolderWrites(Connector connector) {
    this.connector = connector;
    this.snapshot = connector.describe();
    this.table = snapshot.table();
    this.taken =
        Suppliers.memoize(
            () ->
                new FolderSet(
                    connector.partitions(Domain.ALL).stream()
                        .map(Partition::location)
                        .filter(Objects::nonNull)
                        .toList()));
  }

  /** See {@link Connector#beginWrite}. A move is atomic only within one file system. */
  public WriteTarget begin(List<String> leading) {
    String root = table.location();
    Place usual = root == null ? Place.WAREHOUSE : new Place(root, Format.DECLARED);
    List<Special> exceptions = new ArrayList<>();
    for (Partition partition : connector.partitions(Domain.leading(table, leading))) {
      Storage storage = connector.shape(partition.values()).storage();
      if (partition.location() instanceof String own
          && (root == null || !Uris.isWithin(own, root))) {
        exceptions.add(new Special(partition.values(), new Place(own, Format.DECLARED, storage)));
      } else if (storage != null) {
        exceptions.add(
            new Special(partition.values(), new Place(usual.root(), usual.format(), storage)));
      }
    }
    return new WriteTarget(usual, exceptions);
  }

  /**
   * See {@link Connector#prepare}. A ledger is told of each folder whose files change by a {@link
   * Change.FillPartition}, and every partition that it is to add has its location.
   */
  public List<Change> prepare(Change change, Commit commit) throws IOException {
    FolderEdits folders = commit.folders();
    switch (change) {
      case Change.CreateTable create -> folders.use(create.table().location());
      case Change.AlterTable alter -> folders.check(alter.altered().location());
      case Change.AlterPartition alter -> folders.use(alter.altered().location());
      case Change.AddPartition(var name, Partition asked, boolean ifNotExists) -> {
        Partition partition = asked.location() == null ? placed(asked.values(), folders) : asked;
        folders.use(partition.location());
        return List.of(new Change.AddPartition(name, partition, ifNotExists));
      }
      case Change.WriteFolder write -> {
        Partition partition = placed(write.partition(), folders);
        String folder = partition.location();
        if (folder == null) {
          throw misplaced();
        }
        folders.add(write.staged(), folder);
        if (write.overwrite()) {
          folders.empty(folder);
        }
        return List.of(filled(write.revision(), partition, write.overwrite(), commit));
      }
      case Change.RemoveFiles(var name, long revision, var values, var files) -> {
        Partition partition = connector.partition(values).orElse(null);
        if (partition == null || partition.location() == null) {
          throw misplaced();
        }
        Set<String> listed =
            connector
                .splits(List.of(values), Domain.ALL)
                .map(Split::location)
                .collect(Collectors.toSet());
        if (!listed.containsAll(files)) {
          throw misplaced();
        }
        files.forEach(folders::delete);
        // Files that others add meanwhile do no harm, and the commit checks that these are still
        // there.
        return List.of(
            new Change.RemoveFiles(name, revision, values, List.of()),
            new Change.FillPartition(name, revision, partition, true, false));
      }
      case Change.Truncate(var _, long revision, var values) -> {
        Partition partition = connector.partition(values).orElse(null);
        if (partition != null && partition.location() instanceof String folder) {
          folders.empty(folder);
          return List.of(filled(revision, partition, true, commit), change);
        }
      }
      case Change.DropPartition(var _, long revision, var values) -> {
        Partition partition = connector.partition(values).orElse(null);
        if (partition != null && partition.location() instanceof String folder && owns(folder)) {
          folders.remove(folder, snapshot, values);
          return List.of(filled(revision, partition, true, commit), change);
        }
      }
      case Change.DropTable _ -> {
        if (table.location() instanceof String root && owns(root)) {
          folders.remove(root, snapshot, null);
        }
      }
      case Change.SetOwner _, Change.Reshape _ -> {}
      default -> throw misplaced();
    }
    return List.of(change);
  }

  private Change filled(long revision, Partition partition, boolean replace, Commit commit) {
    return new Change.FillPartition(
        table.name(), revision, partition, replace, commit.hasRead(connector));
  }

  private boolean owns(String folder) {
    return table.ownsFiles()
        && table.location() instanceof String root
        && Uris.isWithin(folder, root);
  }

  /** A partition with the folder that it has, or is to get. */
  private Partition placed(List<String> values, FolderEdits folders) throws IOException {
    Partition partition = chosen.get(values);
    if (partition == null) {
      partition = connector.partition(values).orElse(null);
    }
    if (partition == null) {
      partition =
          new Partition(
              values, table.location() instanceof String root ? free(root, values, folders) : null);
    }
    chosen.put(values, partition);
    return partition;
  }

  /**
   * A renamed partition keeps its folder, so a new one of its old name goes where MSCK does not
   * look.
   */
  private String free(String root, List<String> values, FolderEdits folders) throws IOException {
    String usual = PartitionNames.folder(root, table.partitionColumns(), values);
    return !values.isEmpty() && folders.exists(usual) && taken.get().all().contains(usual)
        ? PartitionNames.folder(
            Uris.child(root, "_" + UUID.randomUUID()), table.partitionColumns(), values)
        : usual;
  }

  private SkepException misplaced() {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "These files do not belong where " + table.name() + " keeps its rows");
  }
}
