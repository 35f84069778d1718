package dev.skep.tests.spark;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Keeps tasks inside the fixture's function {@code hold}, until the test lets them go. */
record Hold(Path folder) {
  static Hold on(SkepServer server, Connection connection) throws IOException, SQLException {
    Sql.run(
        connection,
        "ADD JAR " + Fixtures.jar("spark"),
        "CREATE TEMPORARY FUNCTION hold AS 'fixtures.Hold'");
    return new Hold(server.newFolder());
  }

  String call(String value) {
    return "hold('" + folder + "', " + value + ")";
  }

  /** Waits until so many processes are in the function. */
  List<ProcessHandle> awaitProcesses(int count) {
    Await.until(
        count + " processes are held",
        Duration.ofMinutes(3),
        () -> folder.toFile().list().length >= count);
    return Stream.of(folder.toFile().list())
        .map(id -> ProcessHandle.of(Long.parseLong(id)).orElseThrow())
        .toList();
  }

  void release() throws IOException {
    Files.move(folder, Path.of(folder + "-released"));
  }

  static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }
}
