package dev.skep.tests.console;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.tests.Await;
import dev.skep.tests.SkepServer;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class MonitoringTest {
  @Test
  void statsCountByVersionAndOutliveARestart() throws Exception {
    try (Connection admin = Watched.admin()) {
      run(admin, Watched.create("counted", "Marked"));
      assertThat(
              row(admin, "SELECT count(counted(if(n < 100, NULL, n))) FROM numbers WHERE n < 300"))
          .isEqualTo("200");
      run(admin, "ALTER FUNCTION counted ROLLBACK TO VERSION 1");
      // The function around it only passes the failure on.
      assertThatThrownBy(() -> run(admin, "SELECT marked(counted(n)) FROM numbers WHERE n = 13"))
          .hasMessageContaining("unlucky");
      assertThat(rows(admin, "SHOW QUERY PROFILE '" + latest(admin, "n = 13") + "'"))
          .filteredOn(use -> use.split(" \\| ")[4].equals("1"))
          .singleElement()
          .asString()
          .startsWith("default.counted | 2 | 1 | 0 | 1 |");
      assertThatThrownBy(() -> run(admin, "SELECT counted(n) FROM numbers WHERE n = 666"))
          .hasMessageContaining("exit");

      assertThat(rows(admin, "SHOW WORKERS"))
          .anyMatch(worker -> worker.matches(".*RETIRED.*default.counted made the worker exit.*"));
      assertThat(get("/metrics", "rita:" + Watched.PASSWORD).body())
          .contains(
              "skep_function_calls_total{function=\"default.counted\",version=\"1\"} 300",
              "skep_function_nulls_total{function=\"default.counted\",version=\"1\"} 100",
              "skep_function_failures_total{function=\"default.counted\",version=\"2\"} 2",
              "skep_statements_total{outcome=\"failed\"}",
              "skep_statement_duration_seconds_bucket",
              "skep_workers_memory_bytes",
              "jvm_memory_used_bytes");
    }

    assertThat(Watched.server().stop()).isZero();
    Watched.server().restart();

    try (Connection reader = Watched.reader()) {
      assertThat(rows(reader, "SHOW FUNCTION STATS counted LAST 2 HOURS"))
          .satisfiesExactly(
              first -> assertThat(first).startsWith("default.counted | 1 | 1 | 300 | 100 | 0 |"),
              second -> assertThat(second).startsWith("default.counted | 2 | 2 | 1 | 0 | 2 |"));
      assertThatThrownBy(() -> run(reader, "SHOW FUNCTION STATS LAST 31 DAYS"))
          .hasMessageContaining("30 days");
      assertThatThrownBy(() -> run(reader, "SHOW FUNCTION STATS nothing"))
          .hasMessageContaining("Invalid function");
    }
  }

  @Test
  void aUserSeesOnlyTheirOwnStatementsAndNobodySeesSecrets() throws Exception {
    try (Connection admin = Watched.admin();
        Connection reader = Watched.reader()) {
      run(admin, "SET my.password=hunter2", "SELECT 'of the admin'");
      assertThatThrownBy(() -> run(admin, "CREATE USER bob PASSWROD 'hunter2'"))
          .hasMessageContaining("ParseException");
      assertThat(row(reader, "SELECT dawdle(n) FROM numbers WHERE n = 2")).isEqualTo("2");

      String readers = latest(reader, "dawdle");
      assertThat(rows(reader, "SHOW QUERY LOG '" + readers + "'")).contains("dawdling for 2");
      assertThat(rows(admin, "SHOW QUERY PROFILE '" + readers + "'"))
          .singleElement()
          .asString()
          .startsWith("default.dawdle | 1 | 1 |");
      assertThat(rows(admin, "SHOW QUERY HISTORY").toString())
          .contains("SET ...", "CREATE USER ...")
          .doesNotContain("hunter2");
      assertThat(rows(reader, "SHOW QUERY HISTORY").toString()).doesNotContain("of the admin");
      String admins = latest(admin, "of the admin");
      for (String part : List.of("LOG", "PROFILE")) {
        assertThatThrownBy(() -> run(reader, "SHOW QUERY " + part + " '" + admins + "'"))
            .hasMessageContaining("No running or recent query");
      }
      assertThatThrownBy(() -> run(reader, "KILL SESSION '" + sessionOf(admin, admins) + "'"))
          .hasMessageContaining("No other session");

      run(admin, "KILL SESSION '" + sessionOf(admin, readers) + "'");
      assertThatThrownBy(() -> run(reader, "SELECT 1")).hasMessageContaining("session was closed");
    }
  }

  @Test
  void logLinesAreJsonWithTheIdsOfTheHistory() throws Exception {
    try (Connection admin = Watched.admin()) {
      run(admin, "SET logged=1");
      String id = latest(admin, "SET logged");
      SkepServer server = Watched.server();
      Await.until(
          "the statement is logged",
          () -> server.log().contains(id) && server.log().endsWith("\n"));

      JsonNode line =
          new ObjectMapper()
              .readTree(
                  server.log().lines().filter(each -> each.contains(id)).findFirst().orElseThrow());
      assertThat(line.path("statement").asText()).isEqualTo(id);
      assertThat(line.path("session").asText()).isEqualTo(sessionOf(admin, id));
      assertThat(line.path("message").asText()).startsWith("Statement of admin ended");
    }
  }

  @Test
  void healthIsOpenAndMetricsAreNot() throws Exception {
    for (String path : List.of("/health", "/health/live", "/health/ready")) {
      assertThat(get(path, ":").body()).isEqualTo("ok\n");
    }
    assertThat(get("/metrics", ":").statusCode()).isEqualTo(401);
    assertThat(get("/metrics", "rita:wrong").statusCode()).isEqualTo(401);
  }

  static String latest(Connection connection, String text) throws SQLException {
    return entry(connection, text)[0];
  }

  private static String sessionOf(Connection connection, String id) throws SQLException {
    return entry(connection, id + " | ")[1];
  }

  private static String[] entry(Connection connection, String text) throws SQLException {
    return rows(connection, "SHOW QUERY HISTORY").stream()
        .filter(entry -> entry.contains(text))
        .findFirst()
        .orElseThrow()
        .split(" \\| ");
  }

  private static HttpResponse<String> get(String path, String credentials) throws Exception {
    String basic = "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    try (HttpClient client = HttpClient.newHttpClient()) {
      return client.send(
          HttpRequest.newBuilder(Watched.uri(path)).header("Authorization", basic).build(),
          HttpResponse.BodyHandlers.ofString());
    }
  }
}
