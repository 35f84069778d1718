package dev.skep.server.develop;

import dev.skep.server.syntax.Parameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A row of DESCRIBE JAR: a function, or a class that cannot be one. What is absent is empty. */
record JarEntry(
    String className,
    String name,
    String kind,
    String signatures,
    String description,
    String java,
    String missing,
    String problem) {

  /** Those of the first jar, which may use the others. */
  static List<JarEntry> read(Connection connection, List<Path> jars) throws SQLException {
    String paths = jars.stream().map(JarEntry::quote).collect(Collectors.joining(", "));
    List<JarEntry> entries = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("DESCRIBE JAR " + paths)) {
      while (row.next()) {
        entries.add(
            new JarEntry(
                row.getString("class"),
                row.getString("name"),
                row.getString("kind"),
                row.getString("signatures"),
                row.getString("description"),
                row.getString("java"),
                row.getString("missing"),
                row.getString("problem")));
      }
    }
    return entries;
  }

  /** So that a slip costs no server's start. */
  static void requireFiles(List<Path> files) throws IOException {
    for (Path file : files) {
      if (!Files.isRegularFile(file)) {
        throw new IOException("There is no file " + file);
      }
    }
  }

  /** A local file as a string of SQL. */
  static String quote(Path file) {
    return Parameters.quote(file.toAbsolutePath().normalize().toString());
  }
}
