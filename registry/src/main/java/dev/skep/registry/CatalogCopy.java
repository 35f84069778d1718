package dev.skep.registry;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jdbi.v3.core.Handle;

/** Copies a catalog into another of the same schema, whichever database each is in. */
public final class CatalogCopy {
  private static final int BATCH = 1000;

  private CatalogCopy() {}

  /** Whether nobody has stored anything in it. */
  public static boolean isEmpty(Handle catalog) {
    return catalog
        .select(
            """
            SELECT 1 FROM databases WHERE name <> 'default'
            UNION ALL SELECT 1 FROM table_definitions
            UNION ALL SELECT 1 FROM function_versions
            UNION ALL SELECT 1 FROM accounts LIMIT 1
            """)
        .mapTo(int.class)
        .findOne()
        .isEmpty();
  }

  /** Replaces all of the target's rows. It finds the tables itself, so it knows future ones too. */
  public static void replace(Handle source, Handle target) {
    try {
      SequencedSet<String> tables = tables(source.getConnection());
      tables.reversed().forEach(table -> target.execute("DELETE FROM " + table));
      for (String table : tables) {
        copy(table, source.getConnection(), target.getConnection());
      }
    } catch (SQLException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot copy the catalog: " + e.getMessage(), e);
    }
  }

  /** Removes from a copy what belongs to running servers: temporary tables, and their chores. */
  public static void forgetServers(Handle copy) {
    copy.createScript(
            """
            DELETE FROM table_files
              WHERE table_id IN (SELECT id FROM table_definitions WHERE session_id <> '');
            DELETE FROM table_definitions WHERE session_id <> '';
            DELETE FROM retired_files;
            DELETE FROM table_readers;
            DELETE FROM table_journal;
            """)
        .execute();
  }

  /** Those that the migrations made, each after the ones that it refers to. */
  private static SequencedSet<String> tables(Connection connection) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String schema = connection.getSchema();
    SequencedSet<String> ordered = new LinkedHashSet<>();
    for (String table :
        names(metadata.getTables(null, schema, "%", new String[] {"TABLE"}), "TABLE_NAME")) {
      addAfterParents(table, metadata, schema, ordered);
    }
    ordered.remove(Migrations.HISTORY);
    return ordered;
  }

  private static void addAfterParents(
      String table, DatabaseMetaData metadata, String schema, SequencedSet<String> ordered)
      throws SQLException {
    for (String parent : names(metadata.getImportedKeys(null, schema, table), "PKTABLE_NAME")) {
      if (!ordered.contains(parent)) {
        addAfterParents(parent, metadata, schema, ordered);
      }
    }
    ordered.add(table);
  }

  private static List<String> names(ResultSet rows, String column) throws SQLException {
    try (rows) {
      List<String> names = new ArrayList<>();
      while (rows.next()) {
        names.add(rows.getString(column));
      }
      return names;
    }
  }

  /** Both sides had the same migrations, so their columns are in the same order. */
  private static void copy(String table, Connection from, Connection to) throws SQLException {
    try (Statement select = from.createStatement()) {
      select.setFetchSize(BATCH);
      ResultSet rows = select.executeQuery("SELECT * FROM " + table);
      int width = rows.getMetaData().getColumnCount();
      String places = String.join(", ", Collections.nCopies(width, "?"));
      try (PreparedStatement insert =
          to.prepareStatement("INSERT INTO " + table + " VALUES (" + places + ")")) {
        for (long count = 1; rows.next(); count++) {
          for (int column = 1; column <= width; column++) {
            insert.setObject(column, rows.getObject(column));
          }
          insert.addBatch();
          if (count % BATCH == 0) {
            insert.executeBatch();
          }
        }
        insert.executeBatch();
      }
    }
  }
}
