package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.SkepServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What must hold on every kind of catalog. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CatalogSuite {
  abstract SkepServer server();

  /** The JDBC URL of the server's catalog. */
  abstract String catalogUrl();

  static String create(String verb, String jar) {
    return verb + " f AS 'fixtures.Version' USING JAR '" + Fixtures.jar(jar) + "'";
  }

  @Test
  void functionsHaveVersions() throws SQLException {
    try (Connection connection = server().connectToNewDatabase()) {
      run(connection, create("CREATE FUNCTION", "v1"), create("CREATE OR REPLACE FUNCTION", "v2"));
      run(connection, create("CREATE FUNCTION IF NOT EXISTS", "v1"));
      assertThat(row(connection, "SELECT f('a')")).isEqualTo("a v2");

      run(connection, "ALTER FUNCTION f ROLLBACK TO VERSION 1");
      assertThat(row(connection, "SELECT f('a')")).isEqualTo("a v1");
      assertThat(rows(connection, "SHOW FUNCTION VERSIONS f"))
          .hasSize(3)
          .last()
          .asString()
          .matches("3 \\| fixtures.Version \\| v1.jar \\| [0-9a-f]{64} \\| main \\| 2\\S+Z");

      assertThat(rows(connection, "SHOW FUNCTION STATS f"))
          .extracting(stats -> stats.split(" \\| ")[1])
          .containsExactly("2", "3");
      assertThat(row(connection, "SELECT f('b')")).isEqualTo("b v1");
      assertThat(rows(connection, "SHOW FUNCTION STATS f BY DAY LAST 2 DAYS"))
          .hasSizeGreaterThan(1);

      run(connection, "DROP FUNCTION f", create("CREATE FUNCTION", "v2"));
      assertThat(rows(connection, "SHOW FUNCTION STATS f")).isEmpty();
      assertThat(row(connection, "SHOW FUNCTION VERSIONS f")).startsWith("1 |");
    }
  }

  @Test
  void writersTakeTurns() throws Exception {
    try (Connection connection = server().connectToNewDatabase();
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      String database = row(connection, "SELECT current_database()");
      Callable<Void> replace =
          () -> {
            try (Connection own = server().connect("main")) {
              run(own, "USE " + database, create("CREATE OR REPLACE FUNCTION", "v1"));
              return null;
            }
          };
      for (Future<Void> done :
          threads.invokeAll(IntStream.range(0, 6).mapToObj(_ -> replace).toList())) {
        done.get();
      }
      assertThat(rows(connection, "SHOW FUNCTION VERSIONS f"))
          .extracting(version -> version.substring(0, 1))
          .isEqualTo(List.of("1", "2", "3", "4", "5", "6"));
    }
  }

  @Test
  void aDatabaseOwnsItsFunctionsTablesAndViews() throws SQLException {
    try (Connection connection = server().connect("main")) {
      run(connection, "CREATE DATABASE owner", "USE owner", create("CREATE FUNCTION", "v1"));
      assertThatThrownBy(() -> run(connection, "DROP DATABASE owner"))
          .hasMessageContaining("functions");
      run(
          connection,
          "CREATE TABLE t (s string) PARTITIONED BY (p int)",
          "INSERT INTO t PARTITION (p = 1) VALUES ('old')",
          "INSERT OVERWRITE TABLE t PARTITION (p = 1) VALUES ('new')",
          "CREATE VIEW v AS SELECT f(s) AS s FROM t");
      assertThat(row(connection, "SELECT * FROM v")).isEqualTo("new v1");

      run(connection, "USE default", "DROP DATABASE owner CASCADE", "CREATE DATABASE owner");
      assertThat(rows(connection, "SHOW FUNCTIONS IN owner")).isEmpty();
      assertThat(rows(connection, "SHOW TABLES IN owner")).isEmpty();
    }
  }

  @Test
  void partitionsColumnsAndTemporaryTablesAreKept() throws Exception {
    try (Connection connection = server().connectToNewDatabase()) {
      run(
          connection,
          "CREATE TABLE t (a int) PARTITIONED BY (p int) STORED AS PARQUET",
          "INSERT INTO t PARTITION (p) VALUES (1, 1), (2, 2), (3, 3)",
          "ALTER TABLE t PARTITION (p = 1) RENAME TO PARTITION (p = 9)",
          "ALTER TABLE t DROP PARTITION (p = 2)",
          "TRUNCATE TABLE t PARTITION (p = 3)",
          "ALTER TABLE t CHANGE a b bigint",
          "ALTER TABLE t RENAME TO u",
          "CREATE TEMPORARY TABLE t AS SELECT * FROM u",
          "CREATE EXTERNAL TABLE e AS SELECT * FROM t",
          "INSERT OVERWRITE TABLE e SELECT b + 1, p FROM e");
      assertThat(row(connection, "SELECT b, p FROM e")).isEqualTo("2 | 9");
      assertThat(rows(connection, "SHOW TABLES")).containsExactly("e", "t", "u");
    }
    try (Connection catalog = DriverManager.getConnection(catalogUrl())) {
      Await.until(
          "nothing is left over",
          () ->
              rows(
                      catalog,
                      "SELECT path FROM retired_files UNION SELECT entry_id FROM table_journal UNION SELECT name FROM table_definitions WHERE session_id <> ''")
                  .isEmpty());
    }
  }

  @Test
  void aCatalogOfANewerReleaseIsRefusedUntouched() throws Exception {
    try (Connection connection = server().connect("main")) {
      run(connection, create("CREATE FUNCTION", "v1"));
    }
    server().kill();
    try (Connection catalog = DriverManager.getConnection(catalogUrl())) {
      run(
          catalog,
          """
          INSERT INTO schema_history (installed_rank, version, description, type, script,
            installed_by, execution_time, success)
          VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 'test', 0, true)
          """);
      String revision = row(catalog, "SELECT * FROM catalog_revision");

      assertThatThrownBy(server()::restart).hasMessageContaining("newer release");
      assertThat(row(catalog, "SELECT * FROM catalog_revision")).isEqualTo(revision);
      run(catalog, "DELETE FROM schema_history WHERE installed_rank = 999");
    }
    server().restart();
    try (Connection connection = server().connect("main")) {
      assertThat(row(connection, "SELECT f('a')")).isEqualTo("a v1");
    }
  }
}
