package dev.skep.tests.jdbc;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Holds a statement inside a function until the test lets it go. */
record Gate(Path folder) {
  static final List<String> SETUP =
      List.of(
          "ADD JAR " + Fixtures.jar("gate"), "CREATE TEMPORARY FUNCTION gate AS 'fixtures.Gate'");

  static Gate create() throws IOException {
    return new Gate(SkepServer.shared().newFolder());
  }

  static Gate on(Connection connection) throws IOException, SQLException {
    Sql.run(connection, SETUP.toArray(String[]::new));
    return create();
  }

  String query() {
    return "SELECT gate('" + folder + "')";
  }

  void awaitEntered() {
    Await.until("the statement is at the gate", () -> Files.exists(folder.resolve("entered")));
  }

  void open() throws IOException {
    Files.createFile(folder.resolve("open"));
  }

  /** Waits until the server no longer lists the statement. */
  void awaitGone() throws SQLException {
    try (Connection admin = SkepServer.shared().connect("watcher")) {
      Await.until(
          "the statement has ended",
          () -> !Sql.rows(admin, "SHOW QUERIES").toString().contains(query()));
    }
  }

  static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }
}
