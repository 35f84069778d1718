package dev.skep.tests.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Ports;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark and Skep share Iceberg tables in a REST catalog, in a metastore and by path. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BesideSparkTest {
  private Path folder;
  private HiveProcess rest;
  private RealMetastore metastore;
  private RealSpark spark;
  private SkepServer server;
  private Connection skep;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    int port = Ports.free();
    Path lake = Files.createDirectories(folder.resolve("lake"));
    rest =
        HiveProcess.start(
            lake,
            Published.jars("rest"),
            Map.of(),
            port,
            Project.ROOT.resolve("tests/hive/RestPeer.java").toString(),
            String.valueOf(port),
            lake.toString());
    metastore =
        new RealMetastore(
            "3.1.3",
            folder.resolve("metastore"),
            Map.of("hive.metastore.disallow.incompatible.col.type.changes", "false"));
    String uri = "http://127.0.0.1:" + port;
    spark =
        new RealSpark(
            folder.resolve("spark"),
            Map.of(
                "rest",
                Map.of(
                    "type",
                    "rest",
                    "uri",
                    uri,
                    "io-impl",
                    "org.apache.iceberg.hadoop.HadoopFileIO"),
                "hive",
                Map.of("type", "hive", "uri", metastore.uri()),
                "path",
                Map.of("type", "hadoop", "warehouse", folder.resolve("path").toString())));
    server =
        SkepServer.start(
            "--no-auth",
            "--set",
            "iceberg.rest.uri=" + uri,
            "--set",
            "iceberg.rest.writable=lake",
            "--set",
            "hive.metastore.uris=" + metastore.uri(),
            "--set",
            "metastore.writable=marts");
    skep = server.connect("ann");
    Sql.run(skep, "CREATE DATABASE lake", "CREATE DATABASE marts", "CREATE DATABASE own");
  }

  @AfterAll
  void stop() {
    Stream.of(server, spark, metastore, rest)
        .filter(Objects::nonNull)
        .forEach(each -> assertThatCode(each::close).doesNotThrowAnyException());
  }

  @ParameterizedTest
  @CsvSource({"rest, lake, 3", "hive, marts, 2", "path, own, 1"})
  void bothChangeOneTable(String catalog, String database, int version) throws Exception {
    String ours = database + ".turns";
    String theirs = catalog + "." + ours;
    String mode = version == 1 ? "copy-on-write" : "merge-on-read";
    spark.run(
        "CREATE TABLE %s (id bigint, n int) USING iceberg PARTITIONED BY (bucket(2, id)) TBLPROPERTIES ('format-version'='%d', 'write.delete.mode'='%s', 'write.update.mode'='%3$s')"
            .formatted(theirs, version, mode),
        "INSERT INTO " + theirs + " SELECT id, 0 FROM range(40)");
    if (catalog.equals("path")) {
      Sql.run(
          skep,
          "CREATE EXTERNAL TABLE %s STORED BY ICEBERG LOCATION '%s' TBLPROPERTIES ('iceberg.catalog'='location_based_table')"
              .formatted(ours, folder.resolve("path/own/turns")));
    }
    Map<Integer, Integer> expected = new TreeMap<>();
    IntStream.range(0, 40).forEach(id -> expected.put(id, 0));
    var random = new Random(version);
    for (int turn = 0; turn < 8; turn++) {
      int some = random.nextInt(7);
      String sql =
          switch ((turn / 2 + turn % 2) % 4) {
            case 0 -> {
              expected.keySet().removeIf(id -> id % 7 == some);
              yield "DELETE FROM @ WHERE id % 7 = " + some;
            }
            case 1 -> {
              expected.replaceAll((id, n) -> id > 30 + some ? n + 1 : n);
              yield "UPDATE @ SET n = n + 1 WHERE id > " + (30 + some);
            }
            case 2 -> {
              expected.put(100 + turn, some);
              yield "INSERT INTO @ VALUES (%d, %d)".formatted(100 + turn, some);
            }
            default -> {
              expected.merge(some, 5, Integer::sum);
              yield "MERGE INTO @ t USING (SELECT %d AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = t.n + 5 WHEN NOT MATCHED THEN INSERT "
                      .formatted(some)
                  + (turn % 2 == 0 ? "(id, n) " : "")
                  + "VALUES (s.id, 5)";
            }
          };
      if (turn % 2 == 0) {
        spark.run(sql.replace("@", theirs));
      } else {
        Sql.run(skep, sql.replace("@", ours));
      }
      assertThat(same(catalog, "SELECT id, n FROM @ ORDER BY id", ours))
          .as(sql)
          .isEqualTo(
              expected.entrySet().stream()
                  .map(row -> row.getKey() + " | " + row.getValue())
                  .toList());
    }

    // At the same time, an update either counts or says that it has failed.
    String raise = "UPDATE %s SET n = n + 1 WHERE id = 200";
    Sql.run(skep, "INSERT INTO " + ours + " VALUES (200, 0)");
    var sparks = new FutureTask<>(() -> successes(() -> spark.run(raise.formatted(theirs))));
    Thread.startVirtualThread(sparks);
    int raised = 0;
    while (!sparks.isDone()) {
      raised +=
          successes(
              () -> {
                Sql.run(skep, raise.formatted(ours));
                return true;
              });
    }
    assertThat(same(catalog, "SELECT n FROM @ WHERE id = 200", ours))
        .containsExactly(String.valueOf(raised + sparks.get()));

    String first =
        same(catalog, "SELECT snapshot_id FROM @.snapshots WHERE parent_id IS NULL", ours)
            .getFirst();
    assertThat(same(catalog, "SELECT count(*) FROM @ FOR SYSTEM_VERSION AS OF " + first, ours))
        .containsExactly("40");
    Sql.run(
        skep,
        "ALTER TABLE " + ours + " EXECUTE ROLLBACK(" + first + ")",
        "ALTER TABLE " + ours + " CHANGE COLUMN n m bigint FIRST",
        "ALTER TABLE " + ours + " EXECUTE EXPIRE_SNAPSHOTS RETAIN LAST 1");
    assertThat(same(catalog, "SELECT count(*), sum(m) FROM @", ours)).containsExactly("40 | 0");
  }

  @ParameterizedTest
  @CsvSource({"rest, lake", "hive, marts"})
  void sparkFindsWhatSkepWrote(String catalog, String database) throws Exception {
    String table = database + ".written";
    Sql.run(
        skep,
        """
        CREATE TABLE %s (id int NOT NULL, s string, d decimal(9,2), w decimal(30,4), dt date, ts timestamp, tz timestamp with local time zone, b boolean, f double,
          m map<string,array<struct<x:int>>>)
        PARTITIONED BY SPEC (bucket(5, s), truncate(10, id), truncate(50, d), bucket(7, w), year(dt), hour(ts), day(tz), b) STORED BY ICEBERG"""
            .formatted(table),
        """
        INSERT INTO %s VALUES (-1, 'ñandú', -0.05, 14.2, '1969-12-31', '1969-12-31 23:59:59.5', '2026-03-01 23:30:00 UTC', true, 1.5, map('k', array(named_struct('x', 7)))),
          (25, '', 1234567.89, -1, '2026-01-01', '2026-01-01 10:00:00', '2026-03-02 00:30:00 UTC', false, -2, map('k', array(named_struct('x', 8))))"""
            .formatted(table),
        "INSERT INTO " + table + " (id) VALUES (3)");
    for (String condition :
        List.of(
            "id = -1",
            "s = 'ñandú'",
            "s = ''",
            "d = -0.05",
            "d > 1234567.88",
            "w = 14.2",
            "w = -1",
            "dt < DATE '1970-01-01'",
            "ts < '1970-01-01 00:00:00'",
            "tz > '2026-03-02 00:00:00'",
            "b",
            "f < 0",
            "s IS NULL")) {
      assertThat(same(catalog, "SELECT id, m['k'][0].x FROM @ WHERE " + condition, table))
          .as(condition)
          .hasSize(1);
    }
    for (String condition :
        List.of(
            "s = 'ñandú'",
            "d > 1234567.88",
            "dt < DATE '1970-01-01'",
            "tz > '2026-03-02 00:00:00'",
            "s IS NULL")) {
      assertThat(
              String.join(
                  "\n", Sql.rows(skep, "EXPLAIN SELECT id FROM " + table + " WHERE " + condition)))
          .as(condition)
          .containsPattern("\\b1 file");
    }
    // Spark, given the same rows, chooses the same partitions and bounds.
    spark.run("INSERT INTO %1$s.%2$s SELECT * FROM %1$s.%2$s".formatted(catalog, table));
    assertThat(
            spark.run(
                "SELECT count(*) FROM %s.%s.files GROUP BY partition, readable_metrics.s.lower_bound, readable_metrics.d.upper_bound, readable_metrics.w.lower_bound, readable_metrics.tz.upper_bound, readable_metrics.ts.null_value_count"
                    .formatted(catalog, table)))
        .containsExactly("2", "2", "2");
    Sql.run(
        skep,
        "CREATE TABLE %s_copy STORED BY ICEBERG AS SELECT * FROM %1$s".formatted(table),
        "DROP TABLE " + table,
        "ALTER TABLE %s_copy RENAME TO %1$s".formatted(table));
    assertThat(
            same(catalog, "SELECT count(*), count(DISTINCT tz), count(DISTINCT ts) FROM @", table))
        .containsExactly("6 | 2 | 2");
  }

  @ParameterizedTest
  @CsvSource({"parquet", "orc"})
  void readsThroughChangesAndDeletes(String format) throws Exception {
    String table = "lake.changed_" + format;
    spark.run(
        Stream.of(
                "CREATE TABLE @ (id int, Name string, gone string, s struct<a:int,b:string>, tz timestamp, ts timestamp_ntz) USING iceberg TBLPROPERTIES ('write.delete.mode'='merge-on-read', 'write.format.default'='"
                    + format
                    + "')",
                "INSERT INTO @ SELECT id, nullif(concat('n', id % 4), 'n0'), concat('g', id), named_struct('a', id, 'b', 'x'), timestamp_micros(id * 1000001), TIMESTAMP_NTZ '1500-01-01 01:02:03.5' FROM range(12)",
                "DELETE FROM @ WHERE id = 5",
                "EQUALITY @ Name NULL",
                "EQUALITY @ gone g7",
                "ALTER TABLE @ CREATE TAG early",
                "INSERT INTO @ (id) VALUES (20)",
                "ALTER TABLE @ RENAME COLUMN Name TO label",
                "ALTER TABLE @ ADD COLUMN name string",
                "ALTER TABLE @ ALTER COLUMN id TYPE bigint",
                "ALTER TABLE @ RENAME COLUMN s.a TO c",
                "ALTER TABLE @ ADD PARTITION FIELD label",
                "INSERT INTO @ (id, label) VALUES (21, 'n1')")
            .map(sql -> sql.replace("@", "rest." + table))
            .toArray(String[]::new));
    String query =
        "SELECT id, label, name, s.c, CAST(CAST(tz AS timestamp) AS string), CAST(ts AS string) FROM @ ORDER BY id";
    List<String> rows = same("rest", query, table);
    assertThat(rows).hasSize(9);
    assertThat(same("rest", "SELECT count(*) FROM @", table)).containsExactly("9");
    assertThat(same("rest", "SELECT count(name) FROM @ FOR SYSTEM_VERSION AS OF 'early'", table))
        .containsExactly("7");
    Sql.run(skep, "ALTER TABLE " + table + " DROP COLUMN gone");
    assertThat(Sql.rows(skep, query.replace("@", table))).isEqualTo(rows);
    Sql.run(skep, "DELETE FROM " + table + " WHERE label = 'n2'");
    assertThat(same("rest", query, table)).hasSize(6);
    for (String part :
        "history refs files delete_files entries manifests partitions all_manifests metadata_log_entries"
            .split(" ")) {
      assertThat(Sql.rows(skep, "SELECT * FROM " + table + "." + part))
          .as(part)
          .hasSameSizeAs(spark.run("SELECT 1 FROM rest." + table + "." + part));
    }
  }

  @Test
  void readsDefaultsAndImportedFiles() throws Exception {
    Path files = folder.resolve("imported");
    spark.run(
        "CREATE TABLE plain USING parquet PARTITIONED BY (p) LOCATION '"
            + files
            + "' AS SELECT id, concat('p', id % 2) AS p FROM range(4)",
        "CREATE TABLE rest.lake.imported (id bigint, p string) USING iceberg PARTITIONED BY (p)",
        "CALL rest.system.add_files('lake.imported', '`parquet`.`" + files + "`')",
        "ALTER TABLE rest.lake.imported SET TBLPROPERTIES ('format-version'='3')",
        "DEFAULT rest.lake.imported colour red",
        "ALTER TABLE rest.lake.imported RENAME COLUMN id TO n");
    Sql.run(
        skep,
        "INSERT INTO lake.imported (n, p) VALUES (8, 'p1')",
        "INSERT INTO lake.imported VALUES (9, 'p1', NULL)");
    assertThat(
            same("rest", "SELECT n, p, colour FROM @ WHERE p = 'p1' ORDER BY n", "lake.imported"))
        .containsExactly("1 | p1 | red", "3 | p1 | red", "8 | p1 | red", "9 | p1 | NULL");
  }

  @Test
  void refusesByName() throws Exception {
    spark.run(
        "CREATE NAMESPACE rest.theirs",
        "CREATE TABLE rest.theirs.v (v variant) USING iceberg TBLPROPERTIES ('format-version'='3')",
        "CREATE TABLE rest.theirs.a USING iceberg TBLPROPERTIES ('write.format.default'='avro') AS SELECT 1 AS a");
    assertThat(Sql.rows(skep, "SHOW TABLES IN theirs")).containsExactly("a", "v");
    assertThatThrownBy(() -> Sql.run(skep, "SELECT * FROM theirs.v"))
        .hasMessageContaining("the Iceberg type variant");
    assertThatThrownBy(() -> Sql.run(skep, "SELECT * FROM theirs.a"))
        .hasMessageContaining("in the format AVRO");
    assertThatThrownBy(() -> Sql.run(skep, "DROP TABLE theirs.a"))
        .hasMessageContaining("iceberg.rest.writable");
  }

  /** The rows of a query on a table, which the two must agree on. */
  private List<String> same(String catalog, String query, String table) throws Exception {
    List<String> rows = Sql.rows(skep, query.replace("@", table));
    assertThat(rows).as(query).isEqualTo(spark.run(query.replace("@", catalog + "." + table)));
    return rows;
  }

  private static int successes(Callable<?> change) throws Exception {
    int count = 0;
    for (int attempt = 0; attempt < 3; attempt++) {
      try {
        change.call();
        count++;
      } catch (SQLException e) {
        assertThat(e.getMessage())
            .containsAnyOf("run it again", "ValidationException", "CommitFailedException");
      }
    }
    return count;
  }
}
