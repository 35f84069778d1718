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

  /** Those of all databases and sessions. */
  public List<StoredTable> all() {
    return catalog.read(handle -> where(handle, "1 = 1"));
  }

  public boolean anyOwnedIn(String database, String owner) {
    return catalog.read(
        handle ->
            handle
                .select(
                    "SELECT 1 FROM table_definitions WHERE database_name = ? AND session_id = '' AND lower(owner) = ? LIMIT 1",
                    database,
                    owner)
                .mapTo(int.class)
                .findOne()
                .isPresent());
  }

  /** The views and materialized views of all databases. */
  public List<StoredTable> views() {
    return catalog.read(
        handle ->
            where(
                handle,
                "definition LIKE ? OR definition LIKE ?",
                "%\"viewText\":\"%",
                "%\"" + Table.MATERIALIZED_QUERY + "\"%"));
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

  /** A folder from which a table or a partition reads its rows. */
  public record Claim(String tableId, String table, List<String> partition, String location) {
    public String describe() {
      return partition.isEmpty() ? "table " + table : "partition " + partition + " of " + table;
    }
  }

  public List<Claim> claims() {
    return catalog.read(
        handle ->
            handle
                .select(
                    """
        SELECT id, database_name || '.' || name, partition_values, location
        FROM table_partitions JOIN table_definitions ON id = table_id WHERE location IS NOT NULL
        """)
                .map(
                    (row, _) ->
                        new Claim(
                            row.getString(1),
                            row.getString(2),
                            Json.readList(row.getString(3), String[].class),
                            row.getString(4)))
                .list());
  }

  /** Whether this is the location of a table, even of one that has no partition yet. */
  public boolean anyLocatedAt(String folder) {
    return !catalog
        .read(
            handle ->
                where(
                    handle,
                    "replace(definition, ?, '') <> definition",
                    "\"location\":" + Json.write(folder)))
        .isEmpty();
  }

  /** The folders of the partitions that have changed since a revision. */
  public List<String> foldersWrittenAfter(long revision) {
    return catalog.read(
        handle ->
            handle
                .select(
                    """
        SELECT location FROM table_partitions WHERE location IS NOT NULL AND content_revision > ?
          AND table_id IN (SELECT id FROM table_definitions WHERE content_revision > ?)
        """,
                    revision,
                    revision)
                .mapTo(String.class)
                .list());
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
