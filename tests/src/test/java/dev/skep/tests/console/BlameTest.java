package dev.skep.tests.console;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which function a failed statement counts against, and what the history keeps of it. */
@Tag("long")
class BlameTest {
  @Test
  void aCrashCountsAgainstTheFunctionThatWasRunning() throws Exception {
    try (Connection admin = Watched.admin()) {
      run(admin, Watched.create("inside", "Marked"), Watched.create("outside", "Marked"));
      assertThatThrownBy(
              () ->
                  run(admin, "SELECT outside(inside(n)) FROM numbers WHERE n BETWEEN 665 AND 666"))
          .hasMessageContaining("function default.inside made");
      assertThatThrownBy(
              () ->
                  run(
                      admin,
                      "SELECT outside(inside(n) + 1) FROM numbers WHERE n BETWEEN 664 AND 665"))
          .hasMessageContaining("function default.outside made");
      assertThat(failures(admin, "inside")).isEqualTo("1");
      assertThat(failures(admin, "outside")).isEqualTo("1");
    }
  }

  @Test
  void aFailureInInitializeCounts() throws Exception {
    try (Connection admin = Watched.admin()) {
      run(
          admin,
          "CREATE FUNCTION unready AS 'fixtures.Unready' USING JAR '"
              + Fixtures.jar("previewed")
              + "'");
      assertThatThrownBy(() -> run(admin, "SELECT unready(n) FROM numbers"))
          .hasMessageContaining("no dictionary");
      assertThat(failures(admin, "unready")).isEqualTo("1");
    }
  }

  @Test
  void aKillAndATimeoutCountAndLeaveAProfile() throws Exception {
    try (Connection admin = Watched.admin();
        Connection reader = Watched.reader()) {
      run(admin, Watched.create("stuck", "Dawdle"));
      // The first batch of 2,048 rows ends, and the second does not.
      String sql = "SELECT sum(stuck(if(n = 2999, 600000, 0))) FROM numbers";
      var slow = new FutureTask<>(() -> row(reader, sql));
      Thread.ofPlatform().daemon().start(slow);
      Await.until("it runs", () -> rows(admin, "SHOW QUERIES").toString().contains("stuck("));
      String id = MonitoringTest.latest(admin, "sum(stuck(");
      String profile = "SHOW QUERY PROFILE '" + id + "'";
      Await.until(
          "it has a profile",
          () -> rows(admin, profile).toString().contains("default.stuck | 1 | 2048 | 0 | 0 |"));

      run(admin, "KILL QUERY '" + id + "'");
      assertThatThrownBy(slow::get).hasMessageContaining("admin killed it");
      assertThat(row(admin, profile)).startsWith("default.stuck | 1 | 2048 | 0 | 1 |");

      assertThat(row(reader, "SELECT stuck(0)")).isEqualTo("0");
      run(reader, "SET hive.query.timeout.seconds=10");
      assertThatThrownBy(() -> run(reader, sql)).hasMessageContaining("timed out");
      Await.until("both count", () -> failures(admin, "stuck").equals("2"));
    }
  }

  @Test
  void theHistoryKeepsTheWholeTextButNoSecret() throws Exception {
    try (Connection admin = Watched.admin()) {
      String sql = "SET lengthy=" + "x".repeat(5000);
      run(admin, sql);
      assertThat(
              row(admin, "SHOW QUERY TEXT '" + MonitoringTest.latest(admin, "SET lengthy") + "'"))
          .isEqualTo(sql);

      run(admin, "/*" + "x".repeat(5000) + "*/ CREATE USER late PASSWORD 'a-long-secret'");
      assertThat(rows(admin, "SHOW QUERY HISTORY").getFirst()).contains("CREATE USER ...");
    }
  }

  private static String failures(Connection connection, String function) throws SQLException {
    return row(connection, "SHOW FUNCTION STATS " + function).split(" \\| ")[5];
  }
}
