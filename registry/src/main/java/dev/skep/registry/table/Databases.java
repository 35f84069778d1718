package dev.skep.registry.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.Catalog;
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

  /** All names, sorted. */
  public List<String> names() {
    return catalog
        .read(handle -> handle.select("SELECT name FROM databases").mapTo(String.class).list())
        .stream()
        .sorted()
        .toList();
  }

  static Optional<Database> find(Handle handle, String name) {
    return handle
        .select("SELECT comment, owner, properties, location FROM databases WHERE name = ?", name)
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
