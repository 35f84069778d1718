package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Invocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Opens each table that one statement names, once, with the connector for its kind. */
final class Connectors {
  private final TableStorage storage;
  private final Invocation invocation;
  private final FolderGate.Pass pass;
  private final Map<Request.GetTable, Optional<Connector>> byName = new HashMap<>();
  private final Map<String, Connector> byId = new HashMap<>();
  private final List<StoredTable> seen = new ArrayList<>();

  Connectors(TableStorage storage, Invocation invocation, FolderGate.Pass pass) {
    this.storage = storage;
    this.invocation = invocation;
    this.pass = pass;
  }

  Optional<Connector> open(Request.GetTable request) {
    return byName.computeIfAbsent(
        request,
        _ ->
            find(request)
                .map(found -> byId.computeIfAbsent(found.stored().id(), _ -> connect(found))));
  }

  /** A worker can ask only about the tables that were described to it. */
  Connector opened(String id) {
    Connector connector = byId.get(id);
    if (connector == null) {
      throw new SkepException(ErrorCode.NOT_ALLOWED, "this statement has not opened that table");
    }
    return connector;
  }

  /** The catalog's tables, as the statement saw them. */
  List<StoredTable> seen() {
    return seen;
  }

  private Connector connect(Snapshot snapshot) {
    seen.add(snapshot.stored());
    var folders =
        new FolderConnector(
            snapshot, storage.locations().files().of(invocation), invocation::checkCancelled);
    return snapshot.stored().table().location() == null
        ? new WarehouseConnector(snapshot, folders)
        : folders;
  }

  private Optional<Snapshot> find(Request.GetTable request) {
    String scope =
        request.temporaryToo() ? TemporaryTables.scope(invocation.session()) : Tables.NO_SESSION;
    Optional<Snapshot> found = storage.snapshots().find(request.name(), scope);
    List<String> folders = found.map(each -> each.partitions().folders()).orElse(List.of());
    if (folders.isEmpty()) {
      return found;
    }
    pass.read(folders);
    storage.sweeper().requireClean(folders);
    // A write that went first may have added partitions.
    return storage.snapshots().find(request.name(), scope);
  }
}
