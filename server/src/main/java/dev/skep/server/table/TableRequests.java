package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private final Map<String, StoredTable> seen = new HashMap<>();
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
  }

  @Nullable Database database(Request.GetDatabase request) {
    Database.refuseBuiltins(request.name());
    return storage.databases().find(request.name()).map(storage.locations()::located).orElse(null);
  }

  @Nullable TableSnapshot table(Request.GetTable request) {
    String scope = request.temporaryToo() ? TemporaryTables.scope(session) : Tables.NO_SESSION;
    Optional<Snapshot> found = storage.snapshots().find(request.name(), scope);
    List<String> folders = found.map(TableRequests::folders).orElse(List.of());
    if (!folders.isEmpty()) {
      pass.read(folders);
      storage.sweeper().requireClean(folders);
      // A write that went first may have added partitions.
      found = storage.snapshots().find(request.name(), scope);
    }
    found.ifPresent(snapshot -> seen.putIfAbsent(snapshot.stored().id(), snapshot.stored()));
    return found.map(Snapshot::forWorker).orElse(null);
  }

  String checkPath(Request.CheckPath request) {
    session.user().require(Role.DEVELOPER, "naming a path");
    return !request.overwrite() && isUpload.test(session, request.path())
        ? request.path()
        : storage.locations().check(request.path(), request.overwrite());
  }

  String stage(Request.Stage request) {
    session.user().require(Role.DEVELOPER, "writing a table");
    String location = request.location();
    try {
      return location == null
          ? stages().forWarehouse().toString()
          : stages().in(storage.locations().check(location, false));
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  String stageForExecutors() {
    session.user().require(Role.DEVELOPER, "writing a table");
    Optional<String> remote = storage.warehouse().remote();
    try {
      return remote.isPresent() ? stages().in(remote.get()) : stages().forWarehouse().toString();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  void commit(Request.Commit request) {
    session.user().require(Role.DEVELOPER, "changing databases, tables, views and macros");
    try {
      new Commit(storage, invocation, stages(), seen.values()).run(request.changes(), pass);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public void close() throws Exception {
    try (pin;
        Stages _ = stages) {
      pass.leave();
    }
  }

  private Stages stages() {
    if (stages == null) {
      stages = new Stages(storage, workerFolder);
    }
    return stages;
  }

  /** The table's folder, and those of its partitions that lie elsewhere. */
  private static List<String> folders(Snapshot snapshot) {
    String root = snapshot.stored().table().location();
    List<String> folders = new ArrayList<>();
    if (root != null) {
      folders.add(root);
    }
    for (Partition partition : snapshot.partitions()) {
      String folder = partition.location();
      if (folder != null && (root == null || !Uris.isWithin(folder, root))) {
        folders.add(folder);
      }
    }
    return folders;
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
