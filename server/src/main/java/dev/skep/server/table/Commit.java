package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.table.Leftover;
import dev.skep.server.session.Invocation;
import dev.skep.server.table.Connector.Action;
import dev.skep.storage.FolderStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One statement's changes, made all or none. Each goes to the connector of its table, or the ledger
 * of its database. New files are journalled and placed, then the ledger decides, and then whichever
 * files lost are removed.
 */
public final class Commit {
  private final TableStorage storage;
  private final Invocation invocation;
  private final Stages stages;
  private final Connectors connectors;
  private final FolderEdits folders;
  private final FilePlan files;
  private final String entry = UUID.randomUUID().toString();

  /**
   * What LOAD DATA copied. It has an entry of its own, since a source that stays harms no table.
   */
  private final List<Leftover> sources = new ArrayList<>();

  private final String sourcesEntry = entry + "-sources";
  private @Nullable Ledger ledger;
  private long listedAt;

  Commit(TableStorage storage, Invocation invocation, Stages stages, Connectors connectors) {
    this.storage = storage;
    this.invocation = invocation;
    this.stages = stages;
    this.connectors = connectors;
    this.folders = new FolderEdits(storage, stages, invocation);
    this.files = new FilePlan(storage.stores());
  }

  public FolderEdits folders() {
    return folders;
  }

  /** Whether the statement asked for the table's files. */
  public boolean hasRead(Connector table) {
    return connectors.wasRead(table.describe().id());
  }

  /** The ledger has recorded the changes: from now on the new files stay, and the old ones go. */
  public void settle() {
    storage.catalog().update(this::settle);
  }

  /** The same, within a transaction of Skep's own catalog. */
  void settle(Handle transaction) {
    storage.journal().put(transaction, entry, files.replaced());
    if (!sources.isEmpty()) {
      storage.journal().put(transaction, sourcesEntry, sources);
    }
  }

  Stages stages() {
    return stages;
  }

  FilePlan files() {
    return files;
  }

  /** The catalog's revision when the old files were listed. */
  long listedAt() {
    return listedAt;
  }

  void run(List<Change> requested, FolderGate.Pass pass) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (Change change : requested) {
      connectors.rights().require(change);
      changes.addAll(prepare(change));
    }
    Runnable followGrants = AttachedGrants.following(requested, connectors, storage);
    FolderSet touched = folders.touched();
    touched
        .all()
        .forEach(folder -> storage.locations().files().requireSameStore(invocation, folder));
    try {
      pass.write(touched);
      storage.sweeper().requireClean(touched.all());
      listedAt = storage.catalog().revision();
      folders.plan(files, connectors.databases(), invocation::warn);
      files.spare(storage.journal());
      connectors.listings().requireUnchanged(folders.emptied());
      apply(changes, touched.all());
    } finally {
      pass.leave();
    }
    followGrants.run();
    finish(requested);
  }

  private List<Change> prepare(Change change) throws IOException {
    return switch (change) {
      case Change.CreateDatabase create -> ofDatabase(create.database().name(), change);
      case Change.AlterDatabase alter -> ofDatabase(alter.database().name(), change);
      case Change.DropDatabase drop -> ofDatabase(drop.name(), change);
      case Change.CreateTable create -> ofTable(connectors.create(create.table()), change);
      case Change.AlterTable alter -> ofTable(alter.table(), Action.ALTER, change);
      case Change.SetOwner owner -> ofTable(owner.table(), Action.ALTER, change);
      case Change.DropTable drop -> {
        Connector old = connectors.existing(drop.table());
        Action.DROP.requireOf(old);
        yield ofTable(old, change);
      }
      case Change.WriteFiles write -> ofTable(write.table(), Action.WRITE, change);
      case Change.WriteFolder write -> ofTable(write.table(), Action.WRITE, change);
      case Change.WriteIceberg write -> ofTable(write.table(), Action.WRITE, change);
      case Change.RemoveRows remove -> ofTable(remove.table(), Action.WRITE, remove);
      case Change.Snapshots snapshots -> ofTable(snapshots.table(), Action.ALTER, change);
      case Change.RemoveFiles remove -> ofTable(remove.table(), Action.CHANGE_ROWS, change);
      case Change.Truncate truncate -> ofTable(truncate.table(), Action.TRUNCATE, change);
      case Change.AddPartition add -> ofTable(add.table(), Action.CHANGE_PARTITIONS, change);
      case Change.AlterPartition alter -> ofTable(alter.table(), Action.CHANGE_PARTITIONS, change);
      case Change.DropPartition drop -> ofTable(drop.table(), Action.CHANGE_PARTITIONS, change);
      case Change.Reshape reshape -> ofTable(reshape.table(), Action.CHANGE_PARTITIONS, change);
      case Change.MoveFiles move -> {
        Action.WRITE.requireOf(connectors.named(move.target()));
        yield ofTable(move.table(), Action.CHANGE_PARTITIONS, change);
      }
      case Change.LeaveWarehouse leave -> {
        Connector listed =
            connectors.open(new Request.GetTable(leave.table().name(), true)).orElseThrow();
        Action.ALTER.requireOf(listed);
        connectors.create(leave.table());
        yield ofTable(listed, change);
      }
      case Change.FillPartition _ ->
          throw new SkepException(ErrorCode.NOT_ALLOWED, "only a connector fills a partition");
      case Change.PublishFolder(String staged, String target, boolean overwrite) -> {
        if (overwrite) {
          folders.empty(target);
        }
        folders.add(staged, target);
        yield List.of();
      }
      case Change.RemoveSource(String named, long size, long modified) -> {
        removeSource(storage.locations().check(named, true), size, modified);
        yield List.of();
      }
      case Change.CreateMacro _ -> List.of();
    };
  }

  private void removeSource(String uri, long size, long modified) throws IOException {
    storage.locations().files().requireSameStore(invocation, uri);
    FolderStore store = storage.stores().of(uri);
    // The time of a link itself is the one that tells later whether it has been replaced.
    Optional<FolderStore.Entry> found = store.find(uri);
    if (store
        .follow(uri)
        .filter(
            now ->
                now.type() == FolderStore.Type.FILE
                    && now.size() == size
                    && now.modified() == modified)
        .isPresent()) {
      found.ifPresent(
          source -> sources.add(new Leftover(Leftover.Kind.OLD_FILE, uri, source.modified())));
    } else if (found.isPresent()) {
      invocation.warn("The source " + uri + " stays, since it has changed since it was copied.");
    }
  }

  private List<Change> ofDatabase(String name, Change change) throws IOException {
    return use(connectors.ledger(name)).prepare(change, this);
  }

  private List<Change> ofTable(QualifiedName name, Action action, Change change)
      throws IOException {
    Connector connector = connectors.named(name);
    action.requireOf(connector);
    connectors.rights().require(connector, action, change);
    return ofTable(connector, change);
  }

  private List<Change> ofTable(Connector connector, Change change) throws IOException {
    use(connector.ledger());
    return connector.prepare(change, this);
  }

  private Ledger use(Ledger wanted) {
    if (ledger != null && !ledger.equals(wanted)) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          "one statement that changes tables in two catalogs, or an Iceberg table and another, since it could not be all or nothing. Write each in a statement of its own");
    }
    ledger = wanted;
    return wanted;
  }

  private void apply(List<Change> changes, Collection<String> touched) throws IOException {
    List<Leftover> added = files.added();
    boolean clean = false;
    try {
      if (!added.isEmpty()) {
        storage.journal().put(entry, added);
        files.place();
      }
      invocation.checkCancelled();
      Objects.requireNonNullElseGet(ledger, connectors::ownLedger).record(changes, this);
      clean = files.replaced().isEmpty();
    } finally {
      clean = clean || storage.sweeper().clear(entry, touched);
    }
    if (!clean) {
      invocation.warn(
          "The change was committed, but the old files could not be removed yet. The server's log names the cause.");
    }
  }

  /** What follows a commit, and cannot undo it. */
  private void finish(List<Change> changes) {
    for (Change change : changes) {
      if (change instanceof Change.CreateMacro(String name, String statement)) {
        invocation.session().macros().put(name, statement);
      }
    }
    if (!sources.isEmpty() && !storage.sweeper().clear(sourcesEntry, List.of())) {
      invocation.warn(
          "The data was loaded, but its sources could not all be removed yet. The server's log names the cause.");
    }
  }
}
