package dev.skep.server.develop;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the table that {@code skep try} offers from a CSV file. An empty cell is NULL. */
final class CsvTable {
  static final String NAME = "input";
  private static final String HEADER_LINES = "skip.header.line.count";

  private CsvTable() {}

  /**
   * @param header whether the first row names the columns; null leaves that to the server
   * @param notes takes lines that tell how the file was understood
   */
  static void load(
      Connection connection, Path file, @Nullable Boolean header, Consumer<String> notes)
      throws SQLException {
    String declared = header == null ? "" : ", '%s'='%d'".formatted(HEADER_LINES, header ? 1 : 0);
    try (Statement statement = connection.createStatement()) {
      for (String sql :
          List.of(
              "CREATE TABLE %s LIKE FILE CSV %s TBLPROPERTIES ('serialization.null.format'=''%s)"
                  .formatted(NAME, JarEntry.quote(file), declared),
              "LOAD DATA LOCAL INPATH %s INTO TABLE %s".formatted(JarEntry.quote(file), NAME))) {
        statement.execute(sql);
        for (SQLWarning note = statement.getWarnings();
            note != null;
            note = note.getNextWarning()) {
          notes.accept("Warning: " + note.getMessage());
        }
      }
      StringJoiner columns = new StringJoiner(", ", "Table " + NAME + " (", ")");
      try (ResultSet rows = statement.executeQuery("DESCRIBE " + NAME)) {
        while (rows.next()) {
          columns.add(rows.getString(1) + " " + rows.getString(2));
        }
      }
      notes.accept(columns.toString());
    } catch (SQLException e) {
      // The command has options where the server names a table property.
      throw new SQLException(
          String.valueOf(e.getMessage())
              .replaceFirst("TBLPROPERTIES \\('" + HEADER_LINES + ".*", "--no-header or --header."),
          e);
    }
  }
}
