package dev.skep.server.table;

import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.registry.table.PartitionIndex;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import dev.skep.storage.LocalStore;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table whose files the catalog lists, or a view, for which it lists none.
 *
 * @param folders serves those of its partitions that were given a LOCATION
 */
record WarehouseConnector(Snapshot snapshot, FolderConnector folders, Warehouse warehouse)
    implements Connector {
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
  public Stream<Split> splits(List<List<String>> partitions, Domain domain) {
    return Stream.concat(
        partitions.stream()
            .flatMap(
                values ->
                    files(values).stream()
                        .filter(file -> file.size() > 0)
                        .map(
                            file ->
                                file.writtenColumns().isEmpty()
                                    ? new Split(
                                        file.path(),
                                        file.size(),
                                        values,
                                        shape(values).layout(Split.Origin.LOADED))
                                    : new Split(
                                        file.path(),
                                        file.size(),
                                        values,
                                        shape(values)
                                            .written(file.writtenColumns(), stored().table())))),
        folders.splits(partitions, domain));
  }

  private List<DataFile> files(List<String> partition) {
    return snapshot.partitions().find(partition).map(PartitionIndex.Entry::files).orElse(List.of());
  }

  @Override
  public Shape shape(List<String> partition) {
    return snapshot.shape(partition);
  }

  @Override
  public Optional<String> refusal(Action action) {
    return snapshot.stored().table().kind() == Table.Kind.VIRTUAL_VIEW
            && (action == Action.WRITE || action == Action.TRUNCATE || action == Action.CHANGE_ROWS)
        ? Optional.of("it is a view")
        : folders.refusal(action);
  }

  @Override
  public WriteTarget beginWrite(List<String> leading) {
    return folders.beginWrite(leading);
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) throws IOException {
    switch (change) {
      case Change.WriteFiles write -> {
        List<DataFile> adopted = new ArrayList<>();
        for (DataFile file : write.files()) {
          adopted.add(adopt(file, commit));
        }
        return folders.withShapes(
            List.of(
                new Change.WriteFiles(
                    write.table(),
                    write.revision(),
                    write.partition(),
                    adopted,
                    write.overwrite())),
            write);
      }
      case Change.RemoveFiles(var name, long revision, var values, var files)
          when !hasFolder(values) -> {
        return List.of(
            new Change.RemoveFiles(
                name, revision, values, files.stream().map(warehouse::name).toList()));
      }
      case Change.MoveFiles _ -> {
        return List.of(change);
      }
      case Change.LeaveWarehouse leave -> {
        commit.folders().use(leave.table().location());
        return List.of(change);
      }
      case Change.Truncate(var name, long revision, var values)
          when commit.hasRead(this) && !hasFolder(values) -> {
        // The rows have been copied elsewhere, and an overwrite fails if more have come since.
        return List.of(new Change.WriteFiles(name, revision, values, List.of(), true));
      }
      case Change.AlterTable alter -> check(alter.altered());
      case Change.AlterPartition alter
          when alter.altered().location() != null && !files(alter.partition()).isEmpty() ->
          throw new SkepException(
              ErrorCode.SEMANTIC,
              "SET LOCATION would lose the rows that this partition holds in the warehouse. Drop the partition first.");
      default -> {}
    }
    return folders.prepare(change, commit);
  }

  private boolean hasFolder(List<String> values) {
    return folders.partition(values).map(Partition::location).isPresent();
  }

  private void check(Table altered) {
    if (altered.location() != null
        && !(altered.partitionColumns().isEmpty() ? files(List.of()) : snapshot.partitions().all())
            .isEmpty()) {
      throw new SkepException(
          ErrorCode.SEMANTIC,
          "SET LOCATION would lose what %s holds in the warehouse. Use CREATE TABLE with a LOCATION and AS SELECT."
              .formatted(altered.name()));
    }
  }

  /** Plans a staged file's way into the warehouse, and gives it as the catalog is to list it. */
  private DataFile adopt(DataFile file, Commit commit) throws IOException {
    if (file.path().contains("://")) {
      commit.stages().checkRemoteFile(file.path());
      String name = warehouse.newName(Uris.name(file.path()));
      commit.files().move(file.path(), name);
      return new DataFile(name, file.size(), file.writtenColumns());
    }
    Path staged = commit.stages().takeFile(file.path());
    String name = warehouse.newName(staged);
    commit.files().move(LocalStore.uri(staged), warehouse.uri(name));
    return new DataFile(name, Files.size(staged), file.writtenColumns());
  }

  @Override
  public Ledger ledger() {
    return folders.ledger();
  }
}
