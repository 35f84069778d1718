package dev.skep.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skep.tests.Await;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Clients and statements that would hold up others, on servers that are small enough to show it.
 */
@Tag("long")
class StallsTest {
  @Test
  void readersThatStopGiveWayToOtherUsersAndLearnWhy() throws Exception {
    try (SkepServer server =
        SkepServer.start(
            "--no-auth",
            "--set",
            "worker.max=3",
            "--set",
            "result.memory=1MB",
            "--set",
            "result.disk=1MB",
            "--set",
            "result.stall-timeout=2s")) {
      List<ResultSet> stalled = new ArrayList<>();
      for (Connection connection :
          List.of(
              HiveDriver.connect(server.hive2Url(), "ann", ""),
              server.connect("bob"),
              server.connect("eve"))) {
        stalled.add(connection.createStatement().executeQuery(numbers(400_000, 100)));
      }
      try (Statement other = server.connect("joe").createStatement()) {
        other.setQueryTimeout(40);
        assertThat(Sql.rows(other.executeQuery("SELECT 1"))).containsExactly("1");
      }
      List<String> outcomes = new ArrayList<>();
      for (ResultSet result : stalled) {
        Throwable failure = catchThrowable(() -> outcomes.add(Sql.rows(result).size() + " rows"));
        if (failure != null) {
          assertThat(failure).hasMessageContaining("result.stall-timeout");
        }
      }
      assertThat(outcomes).containsExactly("400000 rows", "400000 rows");
    }
  }

  @Test
  void unreadResultsStayOutOfTheHeap() throws Exception {
    try (SkepServer server =
        SkepServer.unstarted(
            launch -> launch.environment().put("SKEP_JAVA_OPTS", "-Xmx96m"),
            "--no-auth",
            "--set",
            "result.memory=8MB")) {
      server.restart();
      try (Connection connection = HiveDriver.connect(server.hive2Url(), "ann", "")) {
        List<ResultSet> unread = new ArrayList<>();
        while (unread.size() < 60) {
          Statement statement = connection.createStatement();
          statement.setQueryTimeout(20);
          unread.add(statement.executeQuery(numbers(300, 10_000)));
        }
        for (ResultSet result : unread) {
          assertThat(Sql.rows(result)).hasSize(300);
        }
      }
    }
  }

  @Test
  void anAggregateThatOutgrowsTheHeapFails() throws SQLException {
    try (SkepServer server = SkepServer.start("--no-auth", "--set", "worker.heap=160MB");
        Connection connection = server.connect("ann");
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(90);
      Sql.run(connection, "SET skep.native.builtins=false");
      String sql =
          "SELECT size(collect_list(substr(repeat(concat(a.n, '-', b.n), 500), 1, 12))) FROM (%s) a, (%1$s) b"
              .formatted(numbers(4000, 1));
      assertThatThrownBy(() -> Sql.rows(statement.executeQuery(sql)))
          .hasMessageContaining("worker.heap");
    }
  }

  @Test
  void hivesDriverClosesAStatementWhileItFetchesAhead() throws SQLException {
    try (Connection connection = HiveDriver.connect(SkepServer.shared().hive2Url(), "ann", "")) {
      for (int round = 0; round < 12; round++) {
        try (Statement statement = connection.createStatement()) {
          // Each fetch then ends where a batch does.
          statement.setFetchSize(8192);
          ResultSet result = statement.executeQuery(numbers(200_000, 1));
          for (int row = 0; row <= 8192 * (1 + round % 3); row++) {
            assertThat(result.next()).isTrue();
          }
        }
      }
    }
  }

  @Test
  void aKillWhileAWorkerStartsLeavesNoSocketFolder(@TempDir Path temporary) throws Exception {
    try (SkepServer server =
        SkepServer.unstarted(
            launch -> launch.environment().put("SKEP_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary),
            "--no-auth",
            "--set",
            "worker.java-options=-XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup")) {
      server.restart();
      Await.until("a worker is awaited", () -> hasSocketFolder(temporary));
      server.kill();
      Await.until("its folder has gone", () -> !hasSocketFolder(temporary));
    }
  }

  private static boolean hasSocketFolder(Path temporary) throws Exception {
    try (Stream<Path> entries = Files.list(temporary)) {
      return entries.anyMatch(entry -> entry.getFileName().toString().startsWith("skep"));
    }
  }

  private static String numbers(int rows, int width) {
    return "SELECT n, repeat('x', %d) AS x FROM (SELECT posexplode(split(space(%d), ' ')) AS (n, blank)) t"
        .formatted(width, rows - 1);
  }
}
