package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.server.auth.PathGuard;
import dev.skep.storage.LocalStore;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where tables may have their folders: where the guard allows, and in the one part of the home that
 * is for external tables without a LOCATION.
 */
final class Locations {
  private final PathGuard guard;
  private final Path external;

  private final @Nullable String remoteWarehouse;

  Locations(PathGuard guard, Path external, @Nullable String remoteWarehouse) {
    this.remoteWarehouse = remoteWarehouse;
    this.guard = guard;
    this.external = external;
  }

  /** The absolute URI of a path that a statement names, if it may name it. */
  String check(String name, boolean overwrite) {
    try {
      Path path = Path.of(name.replaceFirst("^file:(//)?", "")).normalize();
      if (path.startsWith(external) && isReallyExternal(path, overwrite)) {
        return LocalStore.uri(path);
      }
    } catch (InvalidPathException | IOException e) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Invalid path: " + e.getMessage(), e);
    }
    String uri = guard.checkLocation(name, overwrite);
    if (remoteWarehouse != null) {
      String plain = Uris.plain(uri);
      String own = Uris.plain(remoteWarehouse);
      if (Uris.isWithin(plain, own) || (overwrite && Uris.isWithin(own, plain))) {
        throw new SkepException(
            ErrorCode.NOT_ALLOWED, uri + " lies in or holds the server's warehouse");
      }
    }
    return uri;
  }

  /** The database with a location: its own, or else the default. */
  Database located(Database database) {
    return database.location() != null ? database : at(database, defaultFolder(database));
  }

  /** A database about to be created, kept clear of the files that a dropped namesake left. */
  Database fresh(Database database) {
    Path folder = defaultFolder(database);
    return database.location() == null && Files.exists(folder)
        ? at(database, Path.of(folder + "-" + UUID.randomUUID()))
        : database;
  }

  private Path defaultFolder(Database database) {
    return external.resolve(PartitionNames.escape(database.name()) + ".db");
  }

  private static Database at(Database database, Path folder) {
    return new Database(
        database.name(),
        database.comment(),
        database.owner(),
        database.properties(),
        LocalStore.uri(folder));
  }

  /** User code can make links here. An overwrite must not reach a whole database's folder. */
  private boolean isReallyExternal(Path path, boolean overwrite) throws IOException {
    for (Path step = path; step != null && !step.equals(external); step = step.getParent()) {
      if (Files.isSymbolicLink(step)) {
        return false;
      }
    }
    return path.getNameCount() - external.getNameCount() > (overwrite ? 1 : 0);
  }
}
