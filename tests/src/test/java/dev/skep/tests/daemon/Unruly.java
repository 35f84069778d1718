package dev.skep.tests.daemon;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Calls of the fixture functions that misbehave. */
final class Unruly {
  private Unruly() {}

  static Connection install(Connection connection) throws SQLException {
    Sql.run(
        connection,
        "ADD JAR " + Fixtures.jar("unruly"),
        "CREATE TEMPORARY FUNCTION unruly AS 'fixtures.Unruly'",
        "CREATE TEMPORARY FUNCTION attempt AS 'fixtures.Attempt'");
    return connection;
  }

  /** Gives the process id of the worker that ran it. */
  static long act(Connection connection, String what) throws SQLException {
    return Long.parseLong(Sql.row(connection, sql("evaluate", what)));
  }

  static String sql(String when, String what) {
    return "SELECT unruly('" + when + "', '" + what + "')";
  }

  /** Starts a statement, and returns once it runs. It runs until the folder holds a file "go". */
  static Future<Long> hold(Connection connection, Path folder) {
    FutureTask<Long> held = new FutureTask<>(() -> act(connection, "await " + folder));
    Thread.ofPlatform().daemon().start(held);
    Await.until("the statement runs", () -> Files.exists(folder.resolve("begun")) || held.isDone());
    return held;
  }

  /** Waits until the process has ended, whether or not anyone has collected it. */
  static void awaitEnd(long pid) {
    Await.until(
        "process " + pid + " has ended", () -> ProcessHandle.of(pid).isEmpty() || isZombie(pid));
  }

  private static boolean isZombie(long pid) {
    try {
      return Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
    } catch (IOException e) {
      // It went meanwhile, or this system has no such file.
      return false;
    }
  }
}
