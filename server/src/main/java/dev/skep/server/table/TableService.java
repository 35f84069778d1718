package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.Catalog;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.Journal;
import dev.skep.registry.table.Snapshots;
import dev.skep.registry.table.Tables;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.resource.FileAccess;
import dev.skep.server.session.Clearance;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Session;
import dev.skep.server.session.User;
import dev.skep.server.timer.Timers;
import dev.skep.server.worker.Dispatch;
import dev.skep.server.worker.RequestHandlers;
import dev.skep.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The daemon's side of databases and tables. */
public final class TableService implements RequestHandlers, AutoCloseable {

  private final TableStorage storage;
  private final BiPredicate<Session, String> isUpload;

  /**
   * Finishes or undoes the writes that the last run left, and drops its temporary tables.
   *
   * @param isUpload whether a path is that of a file which the session's client has sent to load
   */
  public TableService(
      Settings settings,
      Home home,
      Catalog catalog,
      Catalogs catalogs,
      FileAccess files,
      BiPredicate<Session, String> isUpload,
      InstantSource clock)
      throws IOException {
    this(
        open(
            home,
            CatalogSettings.warehouse(settings, home),
            settings.get(CatalogSettings.WAREHOUSE).orElse(null),
            catalog,
            catalogs,
            files,
            clock),
        isUpload);
  }

  TableService(TableStorage storage, BiPredicate<Session, String> isUpload) {
    this.storage = storage;
    this.isUpload = isUpload;
    storage.sweeper().recover();
    TemporaryTables.drop(Tables.NO_SESSION, storage);
  }

  static TableStorage open(
      Home home,
      Path warehouse,
      @Nullable String remoteWarehouse,
      Catalog catalog,
      Catalogs catalogs,
      FileAccess files,
      InstantSource clock)
      throws IOException {
    Stores stores = files.stores();
    String server = identity(home.identity());
    Journal journal = new Journal(catalog, server);
    return new TableStorage(
        server,
        catalog,
        catalogs,
        new Databases(catalog),
        new Tables(catalog),
        new Snapshots(catalog, warehouse),
        journal,
        new Warehouse(warehouse, remoteWarehouse, stores, catalog, server, clock),
        new Locations(files, home.external()),
        stores,
        new Sweeper(journal, stores),
        new FolderGate(clock),
        new Turns(),
        Files.createDirectories(home.temporary()),
        clock);
  }

  public Optional<Database> database(String name) {
    return storage.database(name);
  }

  public Clearance clearance(User user) {
    return FolderRights.of(storage, user);
  }

  /** Opens a table or view for a statement that the daemon answers by itself. */
  public <T> T withTable(Invocation call, QualifiedName name, Function<Connector, T> use) {
    var connectors = new Connectors(storage, call, storage.gate().new Pass(call::checkCancelled));
    try {
      return use.apply(
          connectors
              .rights()
              .open(new Request.GetTable(name, true))
              .orElseThrow(
                  () -> new SkepException(ErrorCode.TABLE_NOT_FOUND, "Table not found " + name)));
    } finally {
      connectors.close();
    }
  }

  /** The URI of the folder for managed tables' new files. */
  public String warehouse() {
    return storage.warehouse().remote().orElse(storage.warehouse().uri(""));
  }

  @Override
  public void register(Dispatch dispatch) {
    TableRequests requests =
        dispatch.own(
            new TableRequests(storage, dispatch.invocation(), dispatch.workerFolder(), isUpload));
    dispatch.on(Request.GetDatabase.class, requests::database);
    dispatch.on(Request.GetTable.class, requests::table);
    dispatch.on(Request.GetFacet.class, requests::facet);
    dispatch.on(Request.ReadTable.class, requests::read);
    dispatch.on(Request.GetPartitions.class, requests::partitions);
    dispatch.on(Request.GetShapes.class, requests::shapes);
    dispatch.on(Request.GetPartitionValues.class, requests::partitionValues);
    dispatch.on(Request.GetSplits.class, requests::splits);
    dispatch.on(Request.CheckPath.class, requests::checkPath);
    dispatch.on(Request.FreeFolder.class, requests::freeFolder);
    dispatch.on(Request.TakeTurn.class, requests::takeTurn);
    dispatch.on(Request.BeginWrite.class, requests::beginWrite);
    dispatch.on(Request.Stage.class, stage -> requests.stage(stage.root(), false));
    dispatch.on(Request.StageForExecutors.class, stage -> requests.stage(stage.root(), true));
    dispatch.on(
        Request.Commit.class,
        commit -> {
          requests.commit(commit);
          return null;
        });
  }

  /** Starts the chores, apart, so that a store which does not answer holds up nothing else. */
  public void tidyOn(Timers timers) {
    timers.every(Duration.ofSeconds(2), this::collect);
    timers.every(Duration.ofSeconds(10), storage.sweeper()::retry);
  }

  /** Deletes the warehouse's files that nothing needs any more. */
  void collect() {
    storage.warehouse().collect();
  }

  @Override
  public void close() {
    storage.warehouse().close();
  }

  private static String identity(Path file) throws IOException {
    if (!Files.exists(file)) {
      Path draft =
          Files.writeString(
              Path.of(file + ".new"),
              UUID.randomUUID() + "\n",
              StandardOpenOption.CREATE,
              StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return Files.readString(file).strip();
  }
}
