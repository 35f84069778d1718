package dev.skep.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad code costs its own statement. One session goes through all of it. */
class ContainmentTest {
  private static SkepServer server;
  private static Connection session;

  @BeforeAll
  static void start() throws SQLException {
    server =
        SkepServer.start(
            "--no-auth",
            "--set",
            "worker.heap=256MB",
            "--set",
            "result.memory=1MB",
            "--set",
            "result.disk=1MB");
    session = Unruly.install(server.connect("ann"));
  }

  @AfterAll
  static void stop() throws SQLException {
    session.close();
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "initialize, exit, exit with code 7",
    "close, exit, exit with code 7",
    "evaluate, exit-stuck, a shutdown hook did not end",
    "evaluate, crash, native code"
  })
  void aDeathNamesTheFunctionAndWhatItDid(String when, String what, String words)
      throws SQLException {
    assertThatThrownBy(() -> Sql.rows(session, Unruly.sql(when, what)))
        .hasMessageContainingAll("function unruly", words);
    assertThat(Unruly.act(session, "nothing")).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "zone",
        "locale",
        "property",
        "timer",
        "pooled",
        "virtual",
        "keep",
        "stderr",
        "tidy"
      })
  void leftoversRetireTheWorker(String what) throws SQLException {
    Unruly.awaitEnd(Unruly.act(session, what));
  }

  @Test
  void aCleanWorkerIsKept() throws SQLException {
    long worker = Unruly.act(session, "interrupt");
    assertThat(Unruly.act(session, "flood")).isEqualTo(worker);
    assertThat(Unruly.act(session, "nothing")).isEqualTo(worker);
  }

  @Test
  void anOrphanedProcessEndsWithItsStatement() throws Exception {
    Path pid = server.newFolder().resolve("pid");
    Unruly.act(session, "fork " + pid);
    Unruly.awaitEnd(Long.parseLong(Files.readString(pid).strip()));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aDetachedProcessEndsWithAWorkerThatDies() throws Exception {
    Path pid = server.newFolder().resolve("pid");
    String sql = Unruly.sql("evaluate", "detach " + pid) + ", unruly('close', 'exit')";
    assertThatThrownBy(() -> Sql.rows(session, sql)).hasMessageContaining("exit with code 7");
    Unruly.awaitEnd(Long.parseLong(Files.readString(pid).strip()));
  }

  @Test
  void aScriptInAViewKeepsItsWorkerFromOtherUsers() throws SQLException {
    Sql.run(
        session, "CREATE VIEW worker AS SELECT TRANSFORM(1) USING 'sh -c \"echo $PPID\"' AS pid");
    try (Connection bob = server.connect("bob");
        Connection eve = server.connect("eve")) {
      assertThat(Sql.row(bob, "SELECT * FROM worker"))
          .containsOnlyDigits()
          .isNotEqualTo(Sql.row(eve, "SELECT * FROM worker"));
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aScriptThatSignalsItsGroupSparesTheWorker() throws SQLException {
    long worker = Unruly.act(session, "nothing");
    assertThatThrownBy(() -> Sql.rows(session, "SELECT TRANSFORM(1) USING 'sh -c \"kill 0\"'"))
        .hasMessageContainingAll("The script", "exit code 143");
    assertThat(Unruly.act(session, "nothing")).isEqualTo(worker);
  }

  @Test
  void aTimeoutKillsWhatWillNotStop() throws SQLException {
    try (Statement statement = session.createStatement()) {
      statement.setQueryTimeout(1);
      // On a busy machine, the time can be up before the function is called.
      Await.until(
          "the timeout meets the function",
          () -> {
            long worker = Unruly.act(session, "nothing");
            Throwable failure =
                catchThrowable(
                    () -> Sql.rows(statement.executeQuery(Unruly.sql("evaluate", "block"))));
            assertThat(failure).hasMessageContaining("timed out");
            if (!failure.getMessage().contains("function unruly")) {
              return false;
            }
            Unruly.awaitEnd(worker);
            return true;
          });
    }
  }

  @Test
  void anAdminKillsAQueryWhileOthersRun() throws Exception {
    Future<Long> held = Unruly.hold(session, server.newFolder());
    try (Connection admin = server.connect("root")) {
      assertThat(Sql.row(admin, "SELECT 1")).isEqualTo("1");
      String query = Sql.row(admin, "SHOW QUERIES");
      assertThat(query).contains("ann | RUNNING", "SELECT unruly");
      Sql.run(admin, "KILL QUERY '" + query.split(" ")[0] + "'");
    }
    assertThatThrownBy(held::get).hasMessageContaining("cancelled");
  }

  @Test
  void aClientThatVanishesCancelsItsStatement() throws Exception {
    Path gate = server.newFolder();
    String script =
        "CREATE TEMPORARY FUNCTION unruly AS 'fixtures.Unruly' USING JAR '%s'; %s"
            .formatted(Fixtures.jar("unruly"), Unruly.sql("evaluate", "await " + gate));
    Process client =
        Project.skep(List.of("sql", "--no-hiverc", "-u", server.url(), "-n", "ann", "-e", script))
            .start();
    Await.until(
        "its statement runs", () -> Files.exists(gate.resolve("begun")) || !client.isAlive());
    assertThat(Sql.row(session, "SHOW QUERIES")).contains("await");
    client.destroyForcibly();
    Await.until("it has ended", () -> Sql.rows(session, "SHOW QUERIES").isEmpty());
  }

  @Test
  void outputReachesTheStatementsLogUpToACap() throws Exception {
    try (Connection hive = Unruly.install(HiveDriver.connect(server.hive2Url(), "ann", ""));
        Statement statement = hive.createStatement()) {
      statement.execute(Unruly.sql("evaluate", "flood"));
      List<?> log =
          (List<?>)
              statement
                  .getClass()
                  .getMethod("getQueryLog", boolean.class, int.class)
                  .invoke(statement, false, 1_000_000);
      assertThat(log.toString())
          .contains("printed", "fixtures.Unruly: logged", "noise 0")
          .doesNotContain("noise 499999");
    }
  }

  @Test
  void aResultLargerThanTheSpoolWaitsForItsReader() throws SQLException {
    try (Statement statement = session.createStatement()) {
      var rows =
          statement.executeQuery(
              "SELECT n, repeat('x', 100) FROM (SELECT posexplode(split(space(399999), ' ')) AS (n, blank)) t");
      Await.until(
          "it is listed", () -> Sql.rows(session, "SHOW QUERIES").toString().contains("STREAMING"));
      long sum = 0;
      while (rows.next()) {
        sum += rows.getLong(1);
      }
      assertThat(sum).isEqualTo(399_999L * 400_000 / 2);
    }
  }
}
