package dev.skep.tests.security;

import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** The server with passwords that these tests share. Its users are named after their roles. */
final class Guarded {
  static final String PASSWORD = "open-sesame";

  private static SkepServer server;

  private Guarded() {}

  static synchronized SkepServer server() throws IOException, SQLException {
    if (server == null) {
      server =
          SkepServer.start(
              "--set",
              "hive2.stall-timeout=5s",
              "--set",
              "session.max-per-user=8",
              "--set",
              "worker.allow-unconfined-developers=true");
      try (Connection admin = admin()) {
        Sql.run(
            admin,
            "CREATE USER reader PASSWORD '" + PASSWORD + "'",
            "CREATE USER developer PASSWORD '" + PASSWORD + "' ROLE developer");
      }
    }
    return server;
  }

  static Connection admin() throws IOException, SQLException {
    return server().connect("admin", server().adminPassword());
  }
}
