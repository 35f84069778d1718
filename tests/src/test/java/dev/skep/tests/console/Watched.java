package dev.skep.tests.console;

import static dev.skep.tests.Sql.run;

import dev.skep.tests.Fixtures;
import dev.skep.tests.SkepServer;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;

/** The server that these tests share: with passwords, JSON logs, and a reader named rita. */
final class Watched {
  static final String PASSWORD = "open-sesame";

  private static SkepServer server;

  private Watched() {}

  static synchronized SkepServer server() throws IOException, SQLException {
    if (server == null) {
      server = SkepServer.start("--set", "log.format=json");
      try (Connection admin = admin()) {
        run(
            admin,
            "CREATE USER rita PASSWORD '" + PASSWORD + "'",
            "CREATE TABLE numbers AS SELECT n FROM (SELECT posexplode(split(space(2999), ' ')) AS (n, blank)) t",
            create("dawdle", "Dawdle"),
            create("marked", "Marked"));
      }
    }
    return server;
  }

  static String create(String name, String type) {
    return "CREATE FUNCTION %s AS 'fixtures.%s' USING JAR '%s'"
        .formatted(name, type, Fixtures.jar("profiled"));
  }

  static Connection admin() throws IOException, SQLException {
    return server().connect("admin", server().adminPassword());
  }

  static Connection reader() throws IOException, SQLException {
    return server().connect("rita", PASSWORD);
  }

  static URI uri(String path) throws IOException, SQLException {
    return URI.create("http://127.0.0.1:" + server().port() + path);
  }
}
