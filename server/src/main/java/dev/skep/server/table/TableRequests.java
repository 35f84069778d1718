package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.SplitPage;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Answers one statement's requests about tables. Its snapshots' files stay until it is closed. */
final class TableRequests implements AutoCloseable {
  private final TableStorage storage;
  private final Invocation invocation;
  private final Session session;
  private final BiPredicate<Session, String> isUpload;
  private final AutoCloseable pin;
  private final FolderGate.Pass pass;
  private final Path workerFolder;
  private Connectors connectors;
  private @Nullable Stages stages;

  TableRequests(
      TableStorage storage,
      Invocation invocation,
      Path workerFolder,
      BiPredicate<Session, String> isUpload) {
    this.storage = storage;
    this.invocation = invocation;
    this.session = invocation.session();
    this.isUpload = isUpload;
    this.pin = storage.warehouse().pin();
    this.pass = storage.gate().new Pass(invocation::checkCancelled);
    this.workerFolder = workerFolder;
    this.connectors = new Connectors(storage, invocation, pass);
  }

  @Nullable Database database(Request.GetDatabase request) {
    Database.refuseBuiltins(request.name());
    connectors.rights().rights().requireSees(request.name());
    return storage.database(request.name()).orElse(null);
  }

  @Nullable TableSnapshot table(Request.GetTable request) {
    return connectors.rights().open(request).map(Connector::describe).orElse(null);
  }

  @Nullable TableSnapshot read(Request.ReadTable request) {
    return connectors.rights().read(request).map(Connector::describe).orElse(null);
  }

  TableSnapshot facet(Request.GetFacet request) {
    return connectors.facet(request);
  }

  Partition[] partitions(Request.GetPartitions request) {
    return connectors.opened(request.table()).partitions(request.domain()).stream()
        .skip(request.skip())
        .limit(Request.PAGE)
        .toArray(Partition[]::new);
  }

  Shape[] shapes(Request.GetShapes request) {
    Connector table = connectors.opened(request.table());
    return table.partitions(request.domain()).stream()
        .map(partition -> table.shape(partition.values()))
        .distinct()
        .toArray(Shape[]::new);
  }

  String[][] partitionValues(Request.GetPartitionValues request) {
    return connectors.opened(request.table()).partitionValues(request.domain()).stream()
        .skip(request.skip())
        .limit(Request.PAGE)
        .map(values -> values.toArray(String[]::new))
        .toArray(String[][]::new);
  }

  SplitPage splits(Request.GetSplits request) {
    connectors.rights().requireRows(connectors.opened(request.table()));
    if (connectors.opened(request.table()) instanceof ComputedTable computed) {
      try {
        return SplitPage.of(computed.write(request.domain(), stages().forWarehouse()));
      } catch (IOException e) {
        throw cannotWrite(e);
      }
    }
    return SplitPage.of(connectors.splits(request).skip(request.skip()).limit(Request.PAGE));
  }

  String checkPath(Request.CheckPath request) {
    session.user().require(Role.DEVELOPER, "naming a path");
    if (!request.overwrite() && isUpload.test(session, request.path())) {
      return request.path();
    }
    String uri =
        storage
            .locations()
            .check(
                request.local()
                    ? request.path()
                    : storage.locations().files().qualified(invocation, request.path()),
                request.overwrite());
    connectors.rights().requireNamed(uri, request.overwrite());
    return uri;
  }

  String freeFolder(Request.FreeFolder request) {
    session.user().require(Role.DEVELOPER, "creating a table");
    String usual = storage.locations().check(request.usual(), false);
    List<Tables.Claim> attached;
    try {
      attached =
          storage.catalogs().attached().isEmpty()
                  || storage.stores().of(usual).find(usual).isEmpty()
              ? List.of()
              : storage.catalogs().claims(connectors.databases());
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    return new FolderOwners(storage, Set.of(), attached).isTaken(usual)
            || (request.empty() && !new Listings(storage, invocation).files(usual).isEmpty())
        ? usual + "-" + UUID.randomUUID()
        : usual;
  }

  boolean takeTurn(Request.TakeTurn request) {
    session.user().require(Role.DEVELOPER, "changing rows");
    connectors.close();
    connectors = new Connectors(storage, invocation, pass);
    // Sessions may have temporary tables of one name.
    Object table =
        storage
            .snapshots()
            .find(request.table(), TemporaryTables.scope(session))
            .<Object>map(found -> found.stored().id())
            .orElse(request.table());
    if (request.insists()) {
      storage.turns().await(table, this, invocation::checkCancelled);
    } else if (!storage.turns().take(table, this)) {
      return false;
    }
    Optional<Connector> found =
        connectors
            .rights()
            .open(new Request.GetTable(request.table(), true))
            .filter(each -> request.insists() || connectors.rights().mayMerge(each));
    found.ifPresent(each -> connectors.rights().beginRewrite(each, request.needs()));
    if (request.insists()) {
      found.ifPresent(Connector.Action.CHANGE_ROWS::requireOf);
    }
    return found.filter(each -> each.refusal(Connector.Action.CHANGE_ROWS).isEmpty()).isPresent();
  }

  WriteTarget beginWrite(Request.BeginWrite request) {
    session.user().require(Role.DEVELOPER, "writing a table");
    return connectors.beginWrite(request);
  }

  /**
   * @param shared whether Spark's executors must reach it
   */
  String stage(String root, boolean shared) {
    session.user().require(Role.DEVELOPER, "writing a table");
    try {
      if (!root.equals(WriteTarget.Place.WAREHOUSE.root())) {
        return stages().in(storage.locations().checkWritable(invocation, root));
      }
      Optional<String> remote = storage.warehouse().remote().filter(_ -> shared);
      return remote.isPresent() ? stages().in(remote.get()) : stages().forWarehouse().toString();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  void commit(Request.Commit request) {
    session.user().require(Role.DEVELOPER, "changing databases, tables, views and macros");
    try {
      new Commit(storage, invocation, stages(), connectors).run(request.changes(), pass);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public void close() throws Exception {
    try (pin;
        Stages _ = stages) {
      storage.turns().leave(this);
      connectors.close();
    }
  }

  private Stages stages() {
    if (stages == null) {
      stages = new Stages(storage, workerFolder);
    }
    return stages;
  }

  private static SkepException cannotWrite(IOException cause) {
    String reason =
        switch (cause) {
          case AccessDeniedException _ -> ": permission denied";
          case NotDirectoryException _, FileAlreadyExistsException _ ->
              " is in the way, or is not a directory";
          default -> "";
        };
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "Cannot write, and nothing was changed: " + cause.getMessage() + reason,
        cause);
  }
}
