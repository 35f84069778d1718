package dev.skep.tests.hive2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import dev.skep.tests.Await;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HiveDriverTest {
  private static final String HTTP = ";transportMode=http;httpPath=cliservice";
  private static final SkepServer SERVER = SkepServer.shared();

  static Stream<Arguments> clients() {
    String url = SERVER.hive2Url();
    String onHttpPort = "jdbc:hive2://127.0.0.1:" + SERVER.port() + "/default" + HTTP;
    return Stream.of("hive-driver", "clients/hive-driver-2")
        .flatMap(
            driver ->
                Stream.of(url, url + ";auth=noSasl", url + HTTP, onHttpPort)
                    .map(each -> Arguments.of(driver, each)));
  }

  @ParameterizedTest
  @MethodSource("clients")
  void everyTransportCarriesValuesSettingsAndErrors(String driver, String url) throws SQLException {
    try (Connection connection = HiveDriver.connect(driver, url + "?my.key=c#v=42", "ann", "x");
        Statement statement = connection.createStatement()) {
      assertThat(Sql.row(connection, "SELECT current_user(), '${hiveconf:my.key}', ${v}"))
          .isEqualTo("ann | c | 42");
      ResultSet result =
          statement.executeQuery(
              """
              SELECT 1Y, 2S, 3, 4L, cast(0.1 AS float), 0.25D, true, 'é', cast(1.5 AS decimal(6,3)),
                cast('ab' AS char(3)), unhex('00FF'), date '2024-02-29',
                timestamp '2024-02-29 01:02:03.123456789', map('k', array(1, null)),
                create_union(0, 1, 'a'), cast(null AS int), null""");
      assertThat(result.next()).isTrue();
      Object[] values = new Object[17];
      for (int i = 0; i < values.length; i++) {
        values[i] = i == 11 || i == 12 ? result.getString(i + 1) : result.getObject(i + 1);
      }
      assertThat(values)
          .isEqualTo(
              new Object[] {
                (byte) 1,
                (short) 2,
                3,
                4L,
                0.1,
                0.25,
                true,
                "é",
                new BigDecimal("1.500"),
                "ab ",
                new byte[] {0, -1},
                "2024-02-29",
                "2024-02-29 01:02:03.123456789",
                "{\"k\":[1,null]}",
                "{0:1}",
                null,
                null
              });
      assertThat(result.getMetaData().getPrecision(9)).isEqualTo(6);

      SQLException missing =
          catchThrowableOfType(SQLException.class, () -> statement.execute("SELECT * FROM never"));
      assertThat(missing.getMessage())
          .startsWith("Error while compiling statement: FAILED: SemanticException [Error 10001]");
      assertThat(missing.getSQLState()).isEqualTo("42S02");
      assertThat(missing.getErrorCode()).isEqualTo(10001);
      assertThat(statement.execute("SET a=b")).isFalse();
      assertThat(connection.isValid(5)).isTrue();
    }
  }

  @Test
  void opensInTheDatabaseOfTheUrlAndCountsRowsWritten() throws SQLException {
    try (Connection setUp = SERVER.connectToNewDatabase()) {
      String url = SERVER.hive2Url().replace("default", setUp.getSchema());
      try (Connection connection = HiveDriver.connect(url, "ann", "");
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE t (n int)");
        assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (2)")).isEqualTo(2);
      }
      assertThat(Sql.row(setUp, "SELECT count(*) FROM t")).isEqualTo("2");
      assertThatThrownBy(() -> HiveDriver.connect(url + "_not", "ann", ""))
          .hasMessageContaining("Database does not exist");
    }
  }

  @Test
  void fetchesALargeResultInOrderAndRewindsOnlyASmallOne() throws SQLException {
    String numbers =
        "SELECT pos, repeat('x', 100) FROM (SELECT posexplode(split(space(%d), ' '))) t ORDER BY pos";
    try (Connection connection = connect();
        Statement statement =
            connection.createStatement(
                ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)) {
      statement.setFetchSize(7777);
      ResultSet large = statement.executeQuery(numbers.formatted(149_999));
      int count = 0;
      while (large.next() && large.getInt(1) == count) {
        count++;
      }
      assertThat(count).isEqualTo(150_000);
      large.beforeFirst();
      assertThatThrownBy(large::next).hasMessageContaining("larger than 1 MB");

      ResultSet small = statement.executeQuery(numbers.formatted(2));
      assertThat(small.next()).isTrue();
      small.beforeFirst();
      assertThat(Sql.rows(small)).hasSize(3);
    }
  }

  @Test
  void aResultWithAFetchSizeOfZeroIsReadToItsEnd() throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      ResultSet result = statement.executeQuery("SELECT explode(split(space(109999), ' '))");
      result.setFetchSize(0);
      assertThat(Sql.rows(result).size()).isEqualTo(110_000);
    }
  }

  @Test
  void cancelsTimesOutAndShowsTheLog() throws Exception {
    Spinning spinning = new Spinning();
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      Sql.run(connection, Spinning.createFunction());
      var running = new FutureTask<>(() -> statement.execute(spinning.sql()));
      Thread.startVirtualThread(running);
      Await.until("the driver has a handle", () -> call(statement, "getQueryId") != null);
      statement.cancel();
      assertThatThrownBy(running::get).hasMessageContaining("Query was cancelled");

      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.execute(spinning.sql()))
          .isInstanceOf(SQLTimeoutException.class);

      statement.setQueryTimeout(0);
      statement.execute("SELECT misbehave('print')");
      assertThat(call(statement, "getQueryLog").toString()).contains("noise on standard output");
    }
  }

  @Test
  void worksInAPool() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setMaximumPoolSize(2);
      pool.setDataSource(HiveDriver.dataSource(SERVER.hive2Url(), "ann"));
      for (int i : List.of(1, 2, 3, 4, 5)) {
        try (Connection connection = pool.getConnection();
            var query = connection.prepareStatement("SELECT ? + 1")) {
          query.setInt(1, i);
          assertThat(Sql.rows(query.executeQuery())).containsExactly(String.valueOf(i + 1));
        }
      }
    }
  }

  private static Connection connect() throws SQLException {
    return HiveDriver.connect(SERVER.hive2Url(), "ann", "");
  }

  /** Calls a method that only Hive's statement has. */
  private static Object call(Statement statement, String method)
      throws ReflectiveOperationException {
    return statement.getClass().getMethod(method).invoke(statement);
  }
}
