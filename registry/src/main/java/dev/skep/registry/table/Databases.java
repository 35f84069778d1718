package dev.skep.registry.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.Catalog;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.Json;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/** Looks up databases. */
public final class Databases {
  private static final class Properties extends TreeMap<String, String> {
    private static final long serialVersionUID = 1;
  }

  private final Catalog catalog;

  public Databases(Catalog catalog) {
    this.catalog = catalog;
  }

  public static SkepException notFound(String name) {
    Database.refuseBuiltins(name);
    return new SkepException(ErrorCode.DATABASE_NOT_FOUND, "Database does not exist: " + name);
  }

  public boolean exists(String name) {
    // The default database cannot be dropped, and most sessions start there.
    return name.equals(Database.DEFAULT) || find(name).isPresent();
  }

  public Optional<Database> find(String name) {
    return catalog.read(handle -> find(handle, name));
  }

  /** Whether there is a permanent table, view or function in it. */
  public boolean holdsAnything(String name) {
    return catalog.read(
        handle ->
            FunctionCatalog.anyIn(handle, name)
                || handle
                    .select(
                        "SELECT 1 FROM table_definitions WHERE database_name = ? AND session_id = '' LIMIT 1",
                        name)
                    .mapTo(int.class)
                    .findOne()
                    .isPresent());
  }

  /** All names, sorted. */
  public List<String> names() {
    return catalog
        .read(
            handle ->
                handle
                    .select("SELECT name FROM databases WHERE placeholder = 0")
                    .mapTo(String.class)
                    .list())
        .stream()
        .sorted()
        .toList();
  }

  static Optional<Database> find(Handle handle, String name) {
    return handle
        .select(
            "SELECT comment, owner, properties, location FROM databases WHERE name = ? AND placeholder = 0",
            name)
        .map(
            (row, _) ->
                new Database(
                    name,
                    row.getString(1),
                    row.getString(2),
                    Json.read(row.getString(3), Properties.class),
                    row.getString(4)))
        .findOne();
  }
}
