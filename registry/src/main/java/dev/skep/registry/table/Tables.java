package dev.skep.registry.table;

import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import dev.skep.registry.Catalog;
import dev.skep.registry.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

/** Looks up and lists tables and views. A session's temporary table hides a permanent namesake. */
public final class Tables {
  /** In place of a session's id, to see permanent tables only. */
  public static final String NO_SESSION = "";

  private final Catalog catalog;

  public Tables(Catalog catalog) {
    this.catalog = catalog;
  }

  public Optional<StoredTable> find(QualifiedName name, String session) {
    return catalog.read(handle -> find(handle, name, session));
  }

  /** What a session sees in a database, sorted by name. */
  public List<StoredTable> list(String database, String session) {
    Map<String, StoredTable> byName = new TreeMap<>();
    for (StoredTable stored :
        catalog.read(
            handle ->
                where(
                    handle,
                    "database_name = ? AND session_id IN ('', ?) ORDER BY session_id",
                    database,
                    session))) {
      byName.put(stored.table().name().name(), stored);
    }
    return List.copyOf(byName.values());
  }

  /** The folders of all tables and partitions but those of the given tables. */
  public List<String> locationsBeside(List<String> tableIds) {
    return catalog
        .read(
            handle ->
                handle
                    .select(
                        "SELECT table_id, location FROM table_partitions WHERE location IS NOT NULL")
                    .map((row, _) -> Map.entry(row.getString(1), row.getString(2)))
                    .list())
        .stream()
        .filter(entry -> !tableIds.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  static Optional<StoredTable> find(Handle handle, QualifiedName name, String session) {
    return where(
            handle,
            "database_name = ? AND name = ? AND session_id IN ('', ?) ORDER BY session_id DESC",
            name.database(),
            name.name(),
            session)
        .stream()
        .findFirst();
  }

  static List<StoredTable> where(Handle handle, String condition, Object... arguments) {
    return handle
        .select("SELECT * FROM table_definitions WHERE " + condition, arguments)
        .map(Tables::stored)
        .list();
  }

  private static StoredTable stored(ResultSet row, StatementContext unused) throws SQLException {
    return new StoredTable(
        row.getString("id"),
        Json.read(row.getString("definition"), Table.class),
        row.getString("owner"),
        Instant.ofEpochMilli(row.getLong("created_at")),
        Instant.ofEpochMilli(row.getLong("altered_at")),
        row.getLong("definition_revision"),
        row.getLong("content_revision"));
  }
}
