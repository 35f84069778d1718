package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.PartitionNames;
import dev.skep.server.resource.FileAccess;
import dev.skep.server.session.Invocation;
import dev.skep.storage.LocalStore;
import dev.skep.storage.PathPolicy.Use;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Where tables have their folders. */
final class Locations {
  private final FileAccess files;
  private final Path external;

  Locations(FileAccess files, Path external) {
    this.files = files;
    this.external = external;
  }

  FileAccess files() {
    return files;
  }

  /** The absolute URI of a path that a statement names, if it may name it. */
  String check(String name, boolean overwrite) {
    return files.policy().check(name, overwrite ? Use.OVERWRITE : Use.READ);
  }

  /** The same for a folder in which a statement is about to create something. */
  String checkWritable(Invocation statement, String name) {
    String uri = files.policy().check(name, Use.WRITE);
    files.requireSameStore(statement, uri);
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
}
