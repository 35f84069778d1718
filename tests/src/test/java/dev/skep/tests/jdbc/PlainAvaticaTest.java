package dev.skep.tests.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Apache Calcite's own Avatica driver, unchanged. */
class PlainAvaticaTest {
  private final SkepServer server = SkepServer.shared();

  static Connection connect(SkepServer server, String serialization, String user, String password)
      throws SQLException {
    Properties session = new Properties();
    session.setProperty("hivevar:word", "kept");
    return DriverManager.getConnection(
        "jdbc:avatica:remote:url=http://127.0.0.1:%d;serialization=%s;authentication=BASIC;avatica_user=%s;avatica_password=%s"
            .formatted(server.port(), serialization, user, password),
        session);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "protobuf"})
  void readsEveryType(String serialization) throws SQLException {
    try (Connection connection = connect(server, serialization, "plain", "x");
        ResultSet result =
            connection
                .createStatement()
                .executeQuery(
                    """
                    SELECT 1Y, 2S, 3, 4L, cast(1.1 AS float), 2.5D, true, 'é', 1.50BD, date '2024-02-29',
                      timestamp '2024-02-29 01:02:03.123', map(1, 'v'), NULL, cast(NULL AS int),
                      unhex('00FF')""")) {
      result.next();
      List<Object> values = new ArrayList<>();
      for (int column = 1; column < 15; column++) {
        values.add(result.getObject(column));
      }
      assertThat(values)
          .containsExactly(
              (byte) 1,
              (short) 2,
              3,
              4L,
              1.1,
              2.5,
              true,
              "é",
              new BigDecimal("1.5"),
              Date.valueOf("2024-02-29"),
              Timestamp.valueOf("2024-02-29 01:02:03.123"),
              "{1:\"v\"}",
              null,
              null);
      assertThat(result.getBytes(15)).containsExactly(0, -1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "protobuf"})
  void preparesBatchesStreamsAndLists(String serialization) throws SQLException {
    try (Connection connection = connect(server, serialization, "plain", "x");
        Statement statement = connection.createStatement()) {
      String database = "avatica_" + serialization;
      statement.execute("CREATE DATABASE " + database);
      connection.setSchema(database);
      statement.execute("CREATE TABLE t (id int, day date, price decimal(5,2), data binary)");
      PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?)");
      insert.setInt(1, 1);
      insert.setDate(2, Date.valueOf("2024-02-29"));
      insert.setBigDecimal(3, new BigDecimal("1.25"));
      insert.setBytes(4, new byte[] {7});
      insert.addBatch();
      insert.setInt(1, 2);
      insert.setNull(2, Types.DATE);
      insert.addBatch();
      assertThat(insert.executeBatch()).containsExactly(1, 1);
      PreparedStatement query =
          connection.prepareStatement("SELECT day, price, hex(data) FROM t WHERE id = ?");
      assertThat(query.getMetaData().getColumnCount()).isEqualTo(3);
      query.setLong(1, 1);
      assertThat(Sql.rows(query.executeQuery())).containsExactly("2024-02-29 | 1.25 | 07");

      String many = "SELECT posexplode(split(space(2499), ' '))";
      assertThat(Sql.rows(connection, many)).hasSize(2500).doesNotHaveDuplicates();
      statement.setMaxRows(7);
      assertThat(Sql.rows(statement.executeQuery(many))).hasSize(7);
      assertThat(Sql.rows(connection.getMetaData().getColumns(null, database, "t", null)))
          .hasSize(4);
      assertThat(Sql.rows(connection.getMetaData().getTables(null, database, null, null)))
          .hasSize(1);
      connection.commit();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "protobuf"})
  void anErrorKeepsItsStateAndTheSession(String serialization) throws SQLException {
    try (Connection connection = connect(server, serialization, "plain", "x")) {
      Sql.run(connection, "SET my.key=${word}");
      SQLException failure =
          catchThrowableOfType(
              SQLException.class, () -> Sql.run(connection, "ADD JAR /no/such.jar"));
      assertThat(failure.getSQLState()).isEqualTo("42000");
      assertThat(failure.getMessage()).contains("/no/such.jar");
      assertThat(Sql.row(connection, "SET my.key")).isEqualTo("my.key=kept");
    }
  }

  @Test
  void aConnectionIdIsKnownOnlyToItsUser() throws Exception {
    String create = "{\"request\":\"createStatement\",\"connectionId\":\"anns\"}";
    assertThat(
            post("ann", "{\"request\":\"openConnection\",\"connectionId\":\"anns\"}").statusCode())
        .isEqualTo(200);
    assertThat(post("bob", create).body()).contains("08003");
    post("bob", "{\"request\":\"closeConnection\",\"connectionId\":\"anns\"}");
    assertThat(post("ann", create).statusCode()).isEqualTo(200);
    assertThat(
            post("ann", "{\"request\":\"fetch\",\"connectionId\":\"anns\",\"statementId\":9}")
                .body())
        .contains("Statement 9 is not open");
  }

  @Test
  void refusesGarbageAndBrowsers() throws Exception {
    assertThat(post("ann", "{nonsense").body()).contains("malformed").doesNotContain("\\tat ");
    assertThat(post("ann", "nonsense").statusCode()).isEqualTo(500);
    assertThat(post("ann", "{}", "Origin", "http://example.com").statusCode()).isEqualTo(403);
  }

  private HttpResponse<String> post(String user, String body, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + "/"))
            .header(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString((user + ":").getBytes(UTF_8)))
            .POST(HttpRequest.BodyPublishers.ofString(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
  }
}
