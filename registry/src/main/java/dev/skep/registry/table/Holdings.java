package dev.skep.registry.table;

import dev.skep.registry.Json;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The files and folders that a catalog refers to, as of one transaction. */
public record Holdings(Handle catalog) {
  /**
   * A file of the store or the warehouse.
   *
   * @param owner the name of a function or table that needs it
   * @param size -1 where the catalog does not record it
   */
  public record Held(String path, String owner, long size) {}

  /** The folder of a table, or of some of its partitions. */
  public record Folder(String table, String uri) {}

  /** By their paths in the store, which end in their SHA-256. */
  public List<Held> functionFiles() {
    return held(
        """
        SELECT store_folder.name || '/' || sha256, min(database_name || '.' || function_name), -1
        FROM function_resources, store_folder GROUP BY store_folder.name, sha256
        """);
  }

  /** By their paths in the warehouse, without remote ones and those of temporary tables. */
  public List<Held> tableFiles() {
    return held(
        """
        SELECT path, database_name || '.' || name, size
        FROM table_files JOIN table_definitions ON id = table_id
        WHERE session_id = '' AND path NOT LIKE '%://%'
        """);
  }

  /** The tables that have files in a warehouse on HDFS or S3. */
  public List<String> remoteTables() {
    return catalog
        .select(
            """
            SELECT DISTINCT database_name || '.' || name
            FROM table_files JOIN table_definitions ON id = table_id
            WHERE session_id = '' AND path LIKE '%://%' ORDER BY 1
            """)
        .mapTo(String.class)
        .list();
  }

  public List<Folder> folders() {
    return catalog
        .select(
            """
            SELECT database_name || '.' || name, location
            FROM table_partitions JOIN table_definitions ON id = table_id
            WHERE location IS NOT NULL AND session_id = '' ORDER BY 1, 2
            """)
        .map((row, _) -> new Folder(row.getString(1), row.getString(2)))
        .list();
  }

  /** What the unfinished writes of all servers have yet to remove. */
  public List<Leftover> leftovers() {
    return catalog.select("SELECT leftovers FROM table_journal").mapTo(String.class).list().stream()
        .flatMap(json -> Json.readList(json, Leftover[].class).stream())
        .toList();
  }

  /** Makes every location below one folder lie below another. Both URIs end in a slash. */
  public void relocate(String from, String to) {
    for (String table : List.of("databases", "table_partitions")) {
      catalog
          .createUpdate(
              "UPDATE "
                  + table
                  + " SET location = :to || substr(location, length(:from) + 1)"
                  + " WHERE substr(location, 1, length(:from)) = :from")
          .bind("from", from)
          .bind("to", to)
          .execute();
    }
    catalog.execute(
        "UPDATE table_definitions SET definition = replace(definition, ?, ?)",
        locationField(from),
        locationField(to));
  }

  /** The start of the field in a definition's JSON, without the closing quote. */
  private static String locationField(String uri) {
    String quoted = Json.write(uri);
    return "\"location\":" + quoted.substring(0, quoted.length() - 1);
  }

  private List<Held> held(String sql) {
    return catalog
        .select(sql)
        .map((row, _) -> new Held(row.getString(1), row.getString(2), row.getLong(3)))
        .list();
  }
}
