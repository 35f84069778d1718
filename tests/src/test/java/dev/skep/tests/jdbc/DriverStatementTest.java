package dev.skep.tests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A statement's life: streaming, limits, batches, cancel, timeout, warnings and uploads. */
class DriverStatementTest {
  private static final String MANY_ROWS =
      "SELECT pos, repeat('x', 20) FROM (SELECT posexplode(split(space(199999), ' '))) t";

  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = SkepServer.shared().connectToNewDatabase();
    statement = connection.createStatement();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void streamsALargeResultWhileOtherStatementsRun() throws SQLException {
    ResultSet result = statement.executeQuery(MANY_ROWS);
    long sum = 0;
    while (result.next()) {
      sum += result.getInt(1);
      if (result.getRow() == 1000) {
        assertThat(Sql.row(connection, "SELECT 1")).isEqualTo("1");
      }
    }
    assertThat(sum).isEqualTo(199_999L * 200_000 / 2);
    assertThat(result.next()).isFalse();
  }

  @Test
  void stopsAtMaxRows() throws SQLException {
    statement.setMaxRows(3);
    assertThat(Sql.rows(statement.executeQuery(MANY_ROWS))).hasSize(3);
    assertThat(Sql.rows(statement.executeQuery("SELECT 1"))).hasSize(1);
  }

  @Test
  void aBatchStopsAtItsFirstFailureAndSaysHowFarItGot() throws SQLException {
    statement.execute("CREATE TABLE t (id int, name string)");
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
      for (int id = 1; id <= 2; id++) {
        insert.setInt(1, id);
        insert.setString(2, id == 1 ? "one" : null);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).containsExactly(1, 1);
    }
    statement.addBatch("INSERT INTO t VALUES (3, 'a'), (4, 'b')");
    statement.addBatch("INSERT INTO missing VALUES (1)");
    statement.addBatch("DROP TABLE t");
    BatchUpdateException failure =
        catchThrowableOfType(BatchUpdateException.class, statement::executeBatch);
    assertThat(failure.getUpdateCounts()).containsExactly(2);
    assertThat(failure.getSQLState()).isEqualTo("42S02");
    assertThat(Sql.row(connection, "SELECT count(*), count(name) FROM t")).isEqualTo("4 | 3");
  }

  @Test
  void describesAPreparedStatementWithoutRunningIt() throws SQLException {
    statement.execute("CREATE TABLE t (price decimal(7,2))");
    ResultSetMetaData columns =
        connection.prepareStatement("SELECT price FROM t WHERE price > ?").getMetaData();
    assertThat(List.of(columns.getColumnLabel(1), columns.getPrecision(1), columns.getScale(1)))
        .isEqualTo(List.of("price", 7, 2));
    assertThat(connection.prepareStatement("DROP TABLE t").getMetaData()).isNull();
    assertThat(Sql.rows(connection, "SHOW TABLES")).containsExactly("t");
  }

  @Test
  void cancelEndsARunningStatementAndTheSessionGoesOn() throws Exception {
    Gate gate = Gate.on(connection);
    Future<Boolean> running = Gate.inBackground(() -> statement.execute(gate.query()));
    gate.awaitEntered();
    statement.cancel();
    assertThatThrownBy(running::get)
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("HY008"));
    assertThat(Sql.rows(statement.executeQuery("SELECT 1"))).containsExactly("1");
  }

  @Test
  void aCancelledResultNeverSeemsComplete() throws SQLException {
    ResultSet result = statement.executeQuery(MANY_ROWS);
    result.next();
    statement.cancel();
    assertThatThrownBy(result::next).hasMessageContaining("cancelled");
    assertThatThrownBy(result::next).hasMessageContaining("cancelled");
  }

  @Test
  void timesOut() throws Exception {
    Gate gate = Gate.on(connection);
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.execute(gate.query()))
        .isInstanceOf(SQLTimeoutException.class);
  }

  @Test
  void warningsLastUntilTheNextStatement() throws SQLException {
    statement.execute(
        "CREATE FUNCTION upper AS 'dev.skep.examples.Strip' USING JAR '"
            + Project.EXAMPLES_JAR
            + "'");
    assertThat((Throwable) statement.getWarnings()).hasMessageContaining(".upper");
    statement.execute("SELECT 1");
    assertThat((Throwable) statement.getWarnings()).isNull();
  }

  @Test
  void errorsCarryHivesCodeAndState() {
    SQLException failure =
        catchThrowableOfType(
            SQLSyntaxErrorException.class, () -> statement.execute("SELECT * FROM nope"));
    assertThat(failure.getErrorCode()).isEqualTo(10001);
    assertThat(failure.getSQLState()).isEqualTo("42S02");
    assertThat(failure.getMessage()).startsWith("Error while compiling statement: FAILED:");
  }

  @Test
  void uploadsJarsAndData(@TempDir Path folder) throws Exception {
    Path csv = Files.writeString(folder.resolve("it's here.csv"), "hadoop\n".repeat(100_000));
    Sql.run(
        connection,
        "-- a comment\nupload jar '" + Project.EXAMPLES_JAR + "'",
        "CREATE TEMPORARY FUNCTION strip AS 'dev.skep.examples.Strip'",
        "CREATE TABLE t (word string)",
        "UPLOAD DATA \"" + csv + "\" INTO TABLE t");
    assertThat(
            Sql.row(
                connection, "SELECT strip(word, 'ha'), count(*) FROM t GROUP BY strip(word, 'ha')"))
        .isEqualTo("doop | 100000");
    assertThatThrownBy(() -> statement.execute("UPLOAD FILE '" + folder + "/nope'"))
        .hasMessageContaining("does not exist on this machine");
  }

  @Test
  void aPathThatOnlyTheServerKnowsIsNeverRead(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("private.txt"), "private");
    statement.execute("SET hivevar:sql=UPLOAD FILE '" + file + "'");
    assertThatThrownBy(() -> statement.execute("${sql}")).hasMessageContaining("did not send it");
    assertThat(Sql.rows(connection, "LIST FILES")).isEmpty();
  }
}
