package dev.skep.server.shell;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes keywords, and the names of databases, tables, columns and functions. */
final class NameCompleter implements Completer {
  private static final List<String> KEYWORDS =
      List.of(
          ("ADD ALTER ARCHIVE BETWEEN CASCADE CASE COLUMNS CREATE DATABASE DATABASES DELETE"
                  + " DELIMITED DESCRIBE DISTINCT DROP EXISTS EXPLAIN EXTENDED EXTERNAL FIELDS FILE"
                  + " FORMAT FORMATTED FROM FUNCTION FUNCTIONS GROUP HAVING INPATH INSERT INTO JAR"
                  + " JARS JOIN LATERAL LIMIT LIST LOAD LOCAL LOCATION ORDER OVERWRITE PARTITION"
                  + " PARTITIONED REPLACE ROLLBACK SELECT SET SHOW STORED TABLE TABLES TEMPORARY"
                  + " TERMINATED TRANSFORM UNION UPLOAD USE USING VALUES VIEW WHERE WITH")
              .split(" "));

  private final Supplier<Connection> connection;
  private final Set<String> names = new TreeSet<>();

  NameCompleter(Supplier<Connection> connection) {
    this.connection = connection;
  }

  /** Any statement may have changed the names, so they are asked for again at the next Tab. */
  void forget() {
    names.clear();
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    if (names.isEmpty()) {
      try {
        load(connection.get());
      } catch (SQLException ignored) {
        // The next statement will report it; keywords still complete.
      }
    }
    boolean upper = line.word().chars().anyMatch(Character::isUpperCase);
    Set<String> words = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    words.addAll(names);
    KEYWORDS.forEach(word -> words.add(upper ? word : word.toLowerCase(Locale.ROOT)));
    for (String word : words) {
      // No blank follows, since a function wants a parenthesis and a database a dot.
      candidates.add(new Candidate(word, word, null, null, null, null, !names.contains(word)));
    }
  }

  private void load(Connection server) throws SQLException {
    DatabaseMetaData metadata = server.getMetaData();
    String current = server.getSchema();
    add(metadata.getTables(null, null, null, null), "TABLE_SCHEM", "TABLE_NAME", current);
    add(metadata.getColumns(null, current, null, null), "TABLE_SCHEM", "COLUMN_NAME", current);
    add(metadata.getFunctions(null, null, null), "FUNCTION_SCHEM", "FUNCTION_NAME", current);
    try (ResultSet databases = metadata.getSchemas()) {
      while (databases.next()) {
        names.add(databases.getString(1));
      }
    }
  }

  private void add(ResultSet rows, String databaseLabel, String nameLabel, String current)
      throws SQLException {
    try (rows) {
      while (rows.next()) {
        String database = requireNonNullElse(rows.getString(databaseLabel), "");
        String name = rows.getString(nameLabel);
        boolean near = database.isEmpty() || database.equals(current);
        String word = near || name.contains(".") ? name : database + "." + name;
        if (word.matches("[\\w.]+")) {
          names.add(word);
        }
      }
    }
  }
}
