package dev.skep.tests.hive2;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/** A query that never ends by itself, and that can be told from others in SHOW QUERIES. */
record Spinning(String mark) {
  Spinning() {
    this(UUID.randomUUID().toString());
  }

  static String createFunction() {
    return "CREATE TEMPORARY FUNCTION misbehave AS 'fixtures.Misbehave' USING JAR '"
        + Fixtures.jar("hostile")
        + "'";
  }

  String sql() {
    return "SELECT misbehave('spin'), '" + mark + "'";
  }

  void awaitRunning(boolean isRunning) throws SQLException {
    try (Connection admin = SkepServer.shared().connect("watcher")) {
      Await.until(
          "the query " + (isRunning ? "runs" : "has ended"),
          () -> Sql.rows(admin, "SHOW QUERIES").toString().contains(mark) == isRunning);
    }
  }
}
