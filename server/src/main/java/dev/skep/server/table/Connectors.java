package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.TableCommit;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Invocation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens each table that one statement names, once, with the connector for its kind. */
final class Connectors {
  private final TableStorage storage;
  private final Invocation invocation;
  private final FolderGate.Pass pass;
  private final Map<Request.GetTable, Optional<Connector>> byName = new HashMap<>();
  private final Map<String, Connector> byId = new HashMap<>();
  private final Map<QualifiedName, Connector> created = new HashMap<>();
  private final Set<String> read = new HashSet<>();
  private final Map<String, Optional<AttachedCatalog>> holders = new HashMap<>();
  private final Map<AttachedCatalog, AttachedCatalog.Visit> visits = new HashMap<>();
  private final Listings listings;
  private final OwnLedger own;
  private final TableRights rights;

  Connectors(TableStorage storage, Invocation invocation, FolderGate.Pass pass) {
    this.storage = storage;
    this.invocation = invocation;
    this.pass = pass;
    this.listings = new Listings(storage, invocation);
    this.own = new OwnLedger(storage, invocation, listings);
    this.rights = new TableRights(storage, invocation, this);
  }

  /** What a worker or a client asks for goes through these. */
  TableRights rights() {
    return rights;
  }

  boolean isNew(Connector connector) {
    return created.containsValue(connector);
  }

  Optional<Connector> open(Request.GetTable request) {
    return byName.computeIfAbsent(
        request,
        _ ->
            find(request)
                .map(
                    found ->
                        byId.computeIfAbsent(
                            found.stored().id(), _ -> overlaid(own.connect(found), null)))
                .or(() -> openAttached(request.name())));
  }

  private Optional<Connector> openAttached(QualifiedName name) {
    Optional<Connector> found =
        holder(name.database())
            .flatMap(catalog -> visit(catalog).open(name))
            .map(entry -> overlaid(entry, null));
    found.ifPresent(
        connector -> {
          byId.put(connector.stored().id(), connector);
          enter(Optional.ofNullable(connector.stored().table().location()).stream().toList());
        });
    return found;
  }

  private Connector overlaid(Connector entry, @Nullable Table declared) {
    return entry.stored().table().isIceberg()
        ? storage.catalogs().overlay().over(entry, declared, listings)
        : entry;
  }

  TableSnapshot facet(Request.GetFacet request) {
    rights.requireRows(opened(request.table()));
    Connector facet = opened(request.table()).facet(request.facet());
    rights.allowFacet(facet);
    return byId.computeIfAbsent(facet.stored().id(), _ -> facet).describe();
  }

  /** A worker can ask only about the tables that were described to it. */
  Connector opened(String id) {
    Connector connector = byId.get(id);
    if (connector == null) {
      throw new SkepException(ErrorCode.NOT_ALLOWED, "this statement has not opened that table");
    }
    return connector;
  }

  Stream<Split> splits(Request.GetSplits request) {
    read.add(request.table());
    return opened(request.table()).splits(request.partitions(), request.domain());
  }

  boolean wasRead(String id) {
    return read.contains(id);
  }

  WriteTarget beginWrite(Request.BeginWrite request) {
    TableSnapshot table = request.table();
    Connector connector = table.committed() ? opened(table.id()) : create(table.table());
    Connector.Action.WRITE.requireOf(connector);
    rights.requireWrite(connector);
    return connector.beginWrite(request.leading());
  }

  /** The connector of a table that the statement creates. From now on, its name means this one. */
  Connector create(Table table) {
    rights.requireCreate(table);
    if (table.temporary() && !storage.catalogs().exists(table.name().database())) {
      throw Databases.notFound(table.name().database());
    }
    Connector connector =
        overlaid(
            (table.temporary() ? own : ledger(table.name().database())).creating(table), table);
    created.put(table.name(), connector);
    return connector;
  }

  /** The table that a change names. */
  Connector named(QualifiedName name) {
    return Optional.ofNullable(created.get(name)).orElseGet(() -> existing(name));
  }

  /** The table that had a name before the statement. */
  Connector existing(QualifiedName name) {
    return open(new Request.GetTable(name, true))
        .orElseThrow(() -> TableCommit.conflict(name, "dropped or renamed"));
  }

  /** The catalog that holds a database, or would hold a new one of that name. */
  Ledger ledger(String database) {
    return holder(database)
        .or(
            () ->
                storage.catalogs().attached().stream()
                    .filter(
                        catalog ->
                            catalog.wouldHold(database) && !storage.databases().exists(database))
                    .findFirst())
        .<Ledger>map(this::visit)
        .orElse(own);
  }

  /** Those that the statement has looked for in other catalogs. */
  Set<String> databases() {
    return holders.keySet();
  }

  Ledger ownLedger() {
    return own;
  }

  Listings listings() {
    return listings;
  }

  void close() {
    pass.leave();
    byId.values().forEach(Connector::close);
    created.values().forEach(Connector::close);
    visits.values().forEach(AttachedCatalog.Visit::close);
  }

  Optional<AttachedCatalog> holder(String database) {
    return holders.computeIfAbsent(
        database, _ -> storage.catalogs().attached(database).map(Catalogs.Attached::catalog));
  }

  private AttachedCatalog.Visit visit(AttachedCatalog catalog) {
    return visits.computeIfAbsent(catalog, _ -> catalog.visit(invocation, listings));
  }

  private void enter(List<String> folders) {
    pass.read(folders);
    storage.sweeper().requireClean(folders);
  }

  private Optional<Snapshot> find(Request.GetTable request) {
    String scope =
        request.temporaryToo() ? TemporaryTables.scope(invocation.session()) : Tables.NO_SESSION;
    Optional<Snapshot> found = storage.snapshots().find(request.name(), scope);
    List<String> folders = found.map(each -> each.partitions().folders()).orElse(List.of());
    if (folders.isEmpty()) {
      return found;
    }
    enter(folders);
    // A write that went first may have added partitions.
    return storage.snapshots().find(request.name(), scope);
  }
}
