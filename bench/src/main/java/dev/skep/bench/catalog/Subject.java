package dev.skep.bench.catalog;

import dev.skep.bench.ScratchServer;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The server that a proof works on, and shorthands for doing so. */
record Subject(ScratchServer server) {
  Connection connect() throws SQLException {
    return server.connect(false, "prover");
  }

  /** A jar of its own content, whose function answers with this number. */
  Path jar(int tag) throws IOException {
    Path jar = Files.copy(server.functionJar(), server.files().resolve("tag" + tag + ".jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Files.writeString(zip.getPath("tag.txt"), String.valueOf(tag));
    }
    return jar;
  }

  static String replace(String name, Path jar) {
    return "CREATE OR REPLACE FUNCTION " + name + " AS 'Tag' USING JAR '" + jar + "'";
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first column of each row. */
  static List<String> column(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  static int number(Connection connection, String sql) throws SQLException {
    return Integer.parseInt(column(connection, sql).getFirst());
  }

  static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }
}
