package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.SplitPage;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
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
  private final Connectors connectors;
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
    return storage.databases().find(request.name()).map(storage.locations()::located).orElse(null);
  }

  @Nullable TableSnapshot table(Request.GetTable request) {
    return connectors.open(request).map(Connector::describe).orElse(null);
  }

  Partition[] partitions(Request.GetPartitions request) {
    return connectors.opened(request.table()).partitions(request.domain()).stream()
        .skip(request.skip())
        .limit(Request.PAGE)
        .toArray(Partition[]::new);
  }

  SplitPage splits(Request.GetSplits request) {
    return SplitPage.of(
        connectors
            .opened(request.table())
            .splits(request.partitions(), request.domain())
            .skip(request.skip())
            .limit(Request.PAGE));
  }

  String checkPath(Request.CheckPath request) {
    session.user().require(Role.DEVELOPER, "naming a path");
    return !request.overwrite() && isUpload.test(session, request.path())
        ? request.path()
        : storage
            .locations()
            .check(
                request.local()
                    ? request.path()
                    : storage.locations().files().qualified(invocation, request.path()),
                request.overwrite());
  }

  String stage(Request.Stage request) {
    session.user().require(Role.DEVELOPER, "writing a table");
    String location = request.location();
    try {
      return location == null
          ? stages().forWarehouse().toString()
          : stages().in(storage.locations().checkWritable(invocation, location));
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
      new Commit(storage, invocation, stages(), connectors.seen()).run(request.changes(), pass);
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
