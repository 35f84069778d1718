package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.Author;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.TableCommit;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Skep's own catalog as one statement uses it. It picks the connectors of its tables. */
final class OwnLedger implements Ledger {
  private final TableStorage storage;
  private final Invocation invocation;
  private final Listings listings;

  /** The tables that the statement looked up, as it first saw them. */
  private final Map<String, Snapshot> seen = new HashMap<>();

  OwnLedger(TableStorage storage, Invocation invocation, Listings listings) {
    this.storage = storage;
    this.invocation = invocation;
    this.listings = listings;
  }

  Connector connect(Snapshot snapshot) {
    seen.putIfAbsent(snapshot.stored().id(), snapshot);
    return connector(snapshot);
  }

  @Override
  public Connector creating(Table table) {
    return connector(Snapshot.uncommitted(table));
  }

  private Connector connector(Snapshot snapshot) {
    var folders = new FolderConnector(snapshot, this, listings);
    return snapshot.stored().table().location() == null
        ? new WarehouseConnector(snapshot, folders, storage.warehouse())
        : folders;
  }

  @Override
  public Optional<Table> current(StoredTable stored) {
    return latest(stored).map(found -> found.stored().table());
  }

  @Override
  public boolean swap(StoredTable stored, String expected, UnaryOperator<Table> edit) {
    StoredTable now = latest(stored).map(Snapshot::stored).orElse(null);
    if (now == null || !expected.equals(now.table().properties().get(Table.METADATA_LOCATION))) {
      return false;
    }
    var author =
        new Author(
            storage.server(),
            Tables.NO_SESSION,
            invocation.session().user().name(),
            false,
            storage.clock().instant(),
            Map.of(),
            0);
    var change =
        new Change.AlterTable(
            now.table().name(), now.revision(), edit.apply(now.table()), Map.of());
    try {
      storage.catalog().update(handle -> new TableCommit(handle, author).apply(change));
      return true;
    } catch (SkepException e) {
      if (e.code() == ErrorCode.CONFLICT) {
        return false;
      }
      throw e;
    }
  }

  /** The same table as it is by now. */
  Optional<Snapshot> latest(StoredTable stored) {
    String scope = stored.table().temporary() ? invocation.session().id() : Tables.NO_SESSION;
    return storage
        .snapshots()
        .find(stored.table().name(), scope)
        .filter(found -> found.stored().id().equals(stored.id()));
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) throws IOException {
    switch (change) {
      case Change.CreateDatabase(Database database, boolean ifNotExists) -> {
        commit.folders().check(database.location());
        return List.of(new Change.CreateDatabase(storage.locations().fresh(database), ifNotExists));
      }
      case Change.AlterDatabase(Database database) -> commit.folders().check(database.location());
      case Change.DropDatabase(String name, boolean cascade) when cascade -> {
        for (StoredTable stored :
            storage.tables().list(name, TemporaryTables.scope(invocation.session()))) {
          if (latest(stored).orElse(null) instanceof Snapshot snapshot) {
            // Only for its files: the catalog drops the tables with their database.
            connect(snapshot)
                .prepare(new Change.DropTable(stored.table().name(), stored.revision()), commit);
          }
        }
      }
      default -> {}
    }
    return List.of(change);
  }

  @Override
  public void record(List<Change> changes, Commit commit) {
    Session session = invocation.session();
    var author =
        new Author(
            storage.server(),
            session.id(),
            session.user().name(),
            session.user().has(Role.ADMIN),
            storage.clock().instant(),
            seen,
            commit.listedAt());
    FolderSet touched = commit.folders().touched();
    storage
        .catalog()
        .update(
            handle -> {
              TableCommit transaction = new TableCommit(handle, author);
              // What happens to a folder was decided by its table's description.
              seen.values().stream()
                  .map(Snapshot::stored)
                  .filter(
                      stored ->
                          stored.table().location() instanceof String root
                              && touched.overlaps(root))
                  .forEach(transaction::requireUnaltered);
              changes.forEach(transaction::apply);
              commit.settle(handle);
            });
    if (changes.stream()
        .anyMatch(
            change -> change instanceof Change.CreateTable create && create.table().temporary())) {
      TemporaryTables.dropAtClose(session, storage);
    }
  }
}
