package dev.skep.server.develop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import dev.skep.server.syntax.Parameters;
import dev.skep.server.syntax.Script;
import dev.skep.server.syntax.ShellException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The jar, or the file of Java, Python or SQL, whose functions {@code skep try} creates.
 *
 * @param libraries the jars that they need
 */
record TriedFile(Path file, List<Path> libraries) {
  List<Path> all() {
    return Stream.concat(Stream.of(file), libraries.stream()).toList();
  }

  void createFunctions(Connection connection) throws IOException, SQLException, ShellException {
    try (Statement statement = connection.createStatement()) {
      for (Path library : libraries.reversed()) {
        statement.execute("ADD JAR " + JarEntry.quote(library));
      }
      switch (MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT)) {
        case "sql" -> runScript(statement);
        case "py" -> createFromPython(statement);
        case "java" ->
            createFromClasses(
                statement, "LANGUAGE JAVA HANDLER", " USING FILE " + JarEntry.quote(file));
        default -> {
          statement.execute("ADD JAR " + JarEntry.quote(file));
          createFromClasses(statement, "AS", "");
        }
      }
    }
  }

  /** One broken class does not stand in the way of trying another. */
  private void createFromClasses(Statement statement, String beforeClass, String afterClass)
      throws SQLException {
    Map<String, String> classes = new HashMap<>();
    for (JarEntry entry : JarEntry.read(statement.getConnection(), all())) {
      if (!entry.problem().isEmpty()) {
        System.err.println("Warning: " + entry.problem());
      } else if (classes.putIfAbsent(entry.name(), entry.className()) instanceof String first) {
        System.err.printf("Warning: %s means %s, not %s%n", entry.name(), first, entry.className());
      } else {
        statement.execute(
            "CREATE TEMPORARY FUNCTION `%s` %s %s%s"
                .formatted(
                    entry.name().replace("`", "``"),
                    beforeClass,
                    Parameters.quote(entry.className()),
                    afterClass));
      }
    }
  }

  /** A function in Python reads the type hints, so the file runs only where functions do. */
  private void createFromPython(Statement statement) throws IOException, SQLException {
    String using = " USING FILE " + JarEntry.quote(file);
    String reader =
        Resources.toString(Resources.getResource(TriedFile.class, "declarations.py"), UTF_8);
    statement.execute(
        "CREATE TEMPORARY FUNCTION skep_declarations(name string) RETURNS TABLE (head string, rest string) LANGUAGE PYTHON HANDLER 'declare'%s AS %s"
            .formatted(using, Parameters.quote(reader)));
    List<String> creations = new ArrayList<>();
    try (ResultSet row =
        statement.executeQuery(
            "SELECT skep_declarations(%s)"
                .formatted(Parameters.quote(String.valueOf(file.getFileName()))))) {
      while (row.next()) {
        System.err.println(row.getString(1));
        if (row.getString(2) instanceof String rest) {
          creations.add("CREATE TEMPORARY " + row.getString(1) + rest + using);
        }
      }
    }
    for (String creation : creations) {
      statement.execute(creation);
    }
  }

  /** In a new database, so that what the last run created is not in the way. */
  private void runScript(Statement statement) throws SQLException, ShellException {
    boolean hasInput =
        statement.executeQuery("SHOW TABLES LIKE '%s'".formatted(CsvTable.NAME)).next();
    for (String step :
        List.of("DROP DATABASE IF EXISTS tried CASCADE", "CREATE DATABASE tried", "USE tried")) {
      statement.execute(step);
    }
    if (hasInput) {
      statement.execute("CREATE VIEW %1$s AS SELECT * FROM default.%1$s".formatted(CsvTable.NAME));
    }
    for (Script.Entry entry : Script.read(file).entries()) {
      try {
        statement.execute(entry.text());
      } catch (SQLException e) {
        throw new SQLException("%s, line %d: %s".formatted(file, entry.line(), e.getMessage()), e);
      }
    }
  }
}
