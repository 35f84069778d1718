package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Fixtures;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jars compiled against the real hive-exec of earlier releases. */
class OldJarsTest {
  private static final String TIME = "timestamp '2024-02-28 23:30:00.123456789'";

  private final SkepServer server = SkepServer.shared();

  @ParameterizedTest
  @ValueSource(strings = {"0.13.1", "2.3.9"})
  void sqlDatesAndTheFirstWritablesWork(String hive) throws Exception {
    try (Connection connection = server.connectToNewDatabase()) {
      checkDates(connection, hive);
    }
  }

  @Test
  void datesKeepTheirReadingInAnyTimeZone() throws Exception {
    try (SkepServer eastern =
            SkepServer.start(
                "--no-auth", "--set", "worker.java-options=-Duser.timezone=Pacific/Auckland");
        Connection connection = eastern.connect("main")) {
      checkDates(connection, "2.3.9");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.2.2", "3.1.3"})
  void changedAndRemovedPartsOfHiveAreSuppliedOrNamed(String hive) throws Exception {
    try (Connection connection = server.connectToNewDatabase()) {
      define(connection, "old-api", hive, "Fields", "Total", "Lost");

      assertThat(row(connection, "SELECT old_fields('struct<a:int,b:date>')"))
          .isEqualTo("[\"a\",\"b\"]");
      assertThat(
              row(connection, "SELECT old_total(x) FROM (SELECT explode(array('1', '2.5')) x) t"))
          .isEqualTo("3.5");
      assertThat(row(connection, "SELECT old_lost('nothing')")).isEqualTo("fine");
      assertThatThrownBy(() -> row(connection, "SELECT old_lost('class')"))
          .hasMessageContainingAll("old_lost", "UDFToString", "Hive 4");
      assertThatThrownBy(() -> row(connection, "SELECT old_lost('method')"))
          .hasMessageContainingAll("old_lost", "LazySimpleSerDe.getConfigurationErrors", "Hive 4");

      Path folder = server.newFolder();
      Files.writeString(folder.resolve("rows"), "ab;1\n");
      String table = "CREATE EXTERNAL TABLE %s ROW FORMAT SERDE '%s' LOCATION '" + folder + "'";
      run(
          connection,
          table.formatted("backwards (line string)", "old.Reversed"),
          table.formatted("parted (a string, b int)", "old.Semicolons"));
      assertThat(row(connection, "SELECT * FROM backwards")).isEqualTo("1;ba");
      assertThat(row(connection, "SELECT * FROM parted")).isEqualTo("ab | 1");
    }
  }

  @Test
  void theDateHelpersOfHive2AreSupplied() throws Exception {
    try (Connection connection = server.connectToNewDatabase()) {
      define(connection, "old-helpers", "2.3.9", "Month");
      assertThat(
              row(
                  connection,
                  "SELECT old_month(" + TIME + "), old_month('2020-01-02'), old_month('?')"))
          .isEqualTo("2024-2 | 2020-1 | 1999-12");
    }
  }

  private void checkDates(Connection connection, String hive) throws Exception {
    define(
        connection,
        "old-dates",
        hive,
        "NextDay",
        "Several",
        "Writables",
        "Inspected",
        "Latest",
        "Span",
        "Millis",
        "Days");
    run(
        connection,
        "CREATE TABLE t (d date, ts timestamp)",
        "INSERT INTO t VALUES (date '2024-02-28', " + TIME + "), (NULL, NULL)");

    assertThat(rows(connection, "SELECT old_nextday(d), old_nextday(ts) FROM t ORDER BY 1"))
        .containsExactly("2024-02-29 | 2024-02-29 23:30:00.123456789", "NULL | NULL");
    assertThat(row(connection, "SELECT old_nextday(date '1500-03-01', 2)")).isEqualTo("1500-03-03");
    String known = " FROM t WHERE d IS NOT NULL";
    assertThat(row(connection, "SELECT old_several(array(d)), old_several('', ts, ts)" + known))
        .isEqualTo("[\"2024-02-29\"] | 246913578");
    assertThat(row(connection, "SELECT old_writables(ts), old_writables(d, 'd/M/y H')" + known))
        .isEqualTo("2024-02-28 | 28/2/2024 0");
    assertThat(row(connection, "SELECT old_inspected(ts)" + known))
        .isEqualTo(
            """
            {"java":"2024-02-28 23:30:00.123456789","created":"2024-02-28 23:30:00.123456789",\
            "set":"2024-02-28","day":["2024-02-28"],"text":"nanos 123456789"}\
            """);
    assertThat(row(connection, "SELECT old_latest(ts) FROM t"))
        .isEqualTo("2024-02-28 23:30:00.123");
    assertThat(row(connection, "SELECT old_span(d, ts) FROM t"))
        .isEqualTo("{\"days\":[\"2024-02-28\"],\"last\":\"2024-02-28 23:30:00.123456789\"}");
    assertThat(
            row(
                connection,
                "SELECT old_millis(ts), hour(old_millis(ts)), old_nextday(old_millis(ts))" + known))
        .isEqualTo("2024-02-28 23:30:00.123 | 23 | 2024-02-29 23:30:00.123");
    assertThat(rows(connection, "SELECT old_days(d)" + known))
        .containsExactly("2024-02-28", "2024-02-29");
  }

  private void define(Connection connection, String fixture, String hive, String... classes)
      throws IOException, SQLException {
    Path jar =
        Fixtures.build(
            Project.ROOT.resolve("tests/src/test/fixtures").resolve(fixture),
            server.newFolder().resolve(fixture + ".jar"),
            Project.TARGET.resolve("old-hive/hive-exec-" + hive + ".jar"));
    run(connection, "ADD JAR " + jar);
    for (String name : classes) {
      String function = "old_" + name.toLowerCase(Locale.ROOT);
      run(connection, "CREATE TEMPORARY FUNCTION " + function + " AS 'old." + name + "'");
    }
  }
}
