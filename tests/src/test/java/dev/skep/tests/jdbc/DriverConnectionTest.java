package dev.skep.tests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** URLs, pools, metadata and the jar itself. */
class DriverConnectionTest {
  private final SkepServer server = SkepServer.shared();

  @Test
  void theJarHoldsNoClassOutsideSkepsPackages() throws IOException {
    Path driver = Project.ROOT.resolve("jdbc-client/target/skep-jdbc.jar");
    try (ZipFile jar = new ZipFile(driver.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("dev/skep/"));
    }
  }

  @Test
  void theUrlSetsTheDatabaseSettingsAndVariables() throws SQLException {
    try (Connection first = server.connectToNewDatabase();
        Connection second =
            DriverManager.getConnection(
                server.url(first.getSchema())
                    + "?user=ann&password=pw&hivevar:v=a%26b;hiveconf:my.key=7")) {
      assertThat(Sql.row(second, "SELECT current_database(), '${v}', ${hiveconf:my.key}"))
          .isEqualTo(first.getSchema() + " | a&b | 7");
      assertThat(second.getMetaData().getUserName()).isEqualTo("ann");
      assertThat(second.getMetaData().getURL()).doesNotContain("pw");
      second.setSchema("default");
      assertThat(second.getSchema()).isEqualTo("default");
    }
  }

  @Test
  void aBadUrlNamesItsFault() {
    Map.of(
            "jdbc:skep:nonsense",
            "has the form",
            server.url() + "?sll=true",
            "Unknown property sll",
            server.url("nope"),
            "Database does not exist: nope",
            server.url() + "?ssl=true",
            "Cannot connect",
            "jdbc:skep://127.0.0.1:" + server.hive2Port(),
            "Cannot connect")
        .forEach(
            (url, fault) ->
                assertThatThrownBy(() -> DriverManager.getConnection(url))
                    .hasMessageContaining(fault));
  }

  @Test
  void worksInAHikariPool() throws Exception {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(server.url());
    config.setUsername("pooled");
    config.setMaximumPoolSize(3);
    config.setAutoCommit(false);
    try (HikariDataSource pool = new HikariDataSource(config)) {
      List<Future<String>> answers = new ArrayList<>();
      for (int number = 0; number < 12; number++) {
        String sql = "SELECT " + number;
        answers.add(
            Gate.inBackground(
                () -> {
                  try (Connection connection = pool.getConnection()) {
                    return Sql.row(connection, sql);
                  }
                }));
      }
      for (int number = 0; number < answers.size(); number++) {
        assertThat(answers.get(number).get()).isEqualTo(String.valueOf(number));
      }
    }
  }

  @Test
  void rollbackNeverPretendsToHaveUndoneAWrite() throws SQLException {
    try (Connection connection = server.connectToNewDatabase()) {
      connection.setAutoCommit(false);
      assertThat((Throwable) connection.getWarnings()).hasMessageContaining("no transactions");
      Sql.run(connection, "CREATE TABLE t (id int)");
      assertThatThrownBy(connection::rollback).isInstanceOf(SQLFeatureNotSupportedException.class);
    }
  }

  @Test
  void listsTablesColumnsAndFunctions() throws SQLException {
    try (Connection connection = server.connectToNewDatabase()) {
      Sql.run(
          connection,
          "CREATE TABLE orders (id int, price decimal(7,2))",
          "CREATE VIEW cheap AS SELECT id FROM orders",
          "ADD JAR " + Project.EXAMPLES_JAR,
          "CREATE TEMPORARY FUNCTION strip AS 'dev.skep.examples.Strip'");
      DatabaseMetaData metadata = connection.getMetaData();
      String database = connection.getSchema();
      assertThat(Sql.rows(metadata.getTables(null, database, "%", new String[] {"VIEW"})))
          .singleElement()
          .asString()
          .contains("cheap | VIEW");
      try (ResultSet columns = metadata.getColumns(null, database, "ord%", "price")) {
        columns.next();
        assertThat(columns.getInt("DATA_TYPE")).isEqualTo(Types.DECIMAL);
        assertThat(columns.getInt("COLUMN_SIZE")).isEqualTo(7);
      }
      assertThat(Sql.rows(metadata.getFunctions(null, null, "stri%")).toString())
          .contains("strip(text[, characters])");
      assertThat(metadata.getPrimaryKeys(null, database, "orders").getMetaData().getColumnCount())
          .isEqualTo(6);
      assertThat(metadata.getIdentifierQuoteString()).isEqualTo("`");
    }
  }

  /** BI tools call whatever JDBC has. */
  @Test
  void everyMetadataMethodAnswers() throws Exception {
    try (Connection connection = server.connect("crawler")) {
      List<String> failures = new ArrayList<>();
      for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
        Object[] arguments =
            Stream.of(method.getParameterTypes())
                .map(type -> type == int.class ? (Object) 0 : type == boolean.class ? false : null)
                .toArray();
        try {
          if (method.invoke(connection.getMetaData(), arguments) instanceof ResultSet rows) {
            assertThat(rows.getMetaData().getColumnCount()).as(method.getName()).isPositive();
            Sql.rows(rows);
          }
        } catch (InvocationTargetException e) {
          failures.add(method.getName() + ": " + e.getCause());
        }
      }
      assertThat(failures).isEmpty();
    }
  }

  @Test
  void closingAConnectionEndsItsStatement() throws Exception {
    Connection connection = server.connect("main");
    Gate gate = Gate.on(connection);
    Future<String> running = Gate.inBackground(() -> Sql.row(connection, gate.query()));
    gate.awaitEntered();
    assertThat(connection.isValid(30)).isTrue();
    connection.close();
    assertThatThrownBy(running::get).hasCauseInstanceOf(SQLException.class);
    assertThat(connection.isValid(30)).isFalse();
    gate.awaitGone();
  }
}
