package dev.skep.tests.tables;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.SkepServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest {
  private final SkepServer server = SkepServer.shared();

  @Test
  void showCreateTableMakesTheSameTableAgain() throws SQLException {
    try (Connection connection = server.connectToNewDatabase()) {
      run(
          connection,
          """
          CREATE EXTERNAL TABLE t (`a b` int NOT NULL DISABLE COMMENT 'it\\'s; \\\\ "é"\\n', s struct<`from`:map<int,decimal(3,1)>,y:int>,
            UNIQUE (`a b`) DISABLE, FOREIGN KEY (`a b`) REFERENCES u (x) DISABLE RELY)
          COMMENT 'c' PARTITIONED BY (p date) CLUSTERED BY (`a b`) SORTED BY (`a b`) INTO 3 BUCKETS
          ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\002' ESCAPED BY '\\\\' NULL DEFINED AS '' TBLPROPERTIES ('k'='v')
          """);
      String script = showCreate(connection);
      run(connection, "DROP TABLE t");
      run(connection, script.split(";?\n(?=ALTER)|;$"));
      assertThat(showCreate(connection)).isEqualTo(script);
      assertThat(rows(connection, "DESCRIBE t").getFirst())
          .isEqualTo("a b | int | it's; \\ \"é\"\n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TABLE", "EXTERNAL TABLE"})
  void aReaderSeesAllOfAnOverwriteOrNone(String kind) throws Exception {
    try (Connection writer = server.connectToNewDatabase();
        Connection reader = server.connect("main");
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      String overwrite =
          "INSERT OVERWRITE TABLE t PARTITION (p) VALUES (%1$d, 1), (%1$d, 2), (%1$d, 3)";
      run(
          writer,
          "CREATE " + kind + " t (round int) PARTITIONED BY (p int)",
          overwrite.formatted(0));
      run(reader, "USE " + row(writer, "SELECT current_database()"));
      Future<?> writes =
          threads.submit(
              () -> {
                for (int round = 1; round <= 15; round++) {
                  run(writer, overwrite.formatted(round));
                }
                return null;
              });
      do {
        assertThat(row(reader, "SELECT count(*), count(DISTINCT round) FROM t")).isEqualTo("3 | 1");
      } while (!writes.isDone());
      writes.get();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TABLE", "EXTERNAL TABLE"})
  void allClausesOfAMultiInsertReadOneVersionOfTheirSource(String kind) throws Exception {
    try (Connection writer = server.connectToNewDatabase();
        Connection copier = server.connect("main");
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      run(
          writer,
          "CREATE " + kind + " source AS SELECT 0 AS a",
          "CREATE TABLE counts (n bigint) PARTITIONED BY (clause int)");
      run(copier, "USE " + row(writer, "SELECT current_database()"));
      Future<?> writes =
          threads.submit(
              () -> {
                for (int round = 1; round <= 10; round++) {
                  run(writer, "INSERT INTO source VALUES (" + round + ")");
                }
                return null;
              });
      String clause = " INSERT OVERWRITE TABLE counts PARTITION (clause=%d) SELECT count(*)";
      do {
        run(
            copier,
            "FROM source" + clause.formatted(1) + clause.formatted(2) + clause.formatted(3));
        assertThat(row(copier, "SELECT count(*), count(DISTINCT n) FROM counts"))
            .isEqualTo("3 | 1");
      } while (!writes.isDone());
      writes.get();
    }
  }

  private static String showCreate(Connection connection) throws SQLException {
    List<String> lines = rows(connection, "SHOW CREATE TABLE t");
    return String.join("\n", lines).replaceFirst("(lastDdlTime'=')\\d+", "$1");
  }
}
