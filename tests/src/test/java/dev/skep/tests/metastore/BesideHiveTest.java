package dev.skep.tests.metastore;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import io.trino.hive.thrift.metastore.AbortTxnRequest;
import io.trino.hive.thrift.metastore.AbortTxnsRequest;
import io.trino.hive.thrift.metastore.AllocateTableWriteIdsRequest;
import io.trino.hive.thrift.metastore.CompactionRequest;
import io.trino.hive.thrift.metastore.CompactionType;
import io.trino.hive.thrift.metastore.OpenTxnRequest;
import io.trino.hive.thrift.metastore.ShowCompactRequest;
import io.trino.hive.thrift.metastore.ShowLocksRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Skep and a real HiveServer2 on one metastore, with one database on HDFS. */
@Tag("long")
class BesideHiveTest {
  private static final List<String> TABLES =
      List.of("default.changing", "remote.converted", "default.appended", "default.outer_one");

  private static MiniDFSCluster hdfs;
  private static RealMetastore metastore;
  private static RealHive hiveServer;
  private static SkepServer server;
  private static Connection hive;
  private static Connection skep;

  private final Random random = new Random(Long.getLong("seed", 1));

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    var conf = new Configuration();
    conf.set(MiniDFSCluster.HDFS_MINIDFS_BASEDIR, folder.resolve("hdfs").toString());
    hdfs = new MiniDFSCluster.Builder(conf).build();
    metastore =
        new RealMetastore(
            "4.0.1",
            folder.resolve("metastore"),
            Map.of(
                "metastore.compactor.cleaner.on",
                "true",
                "metastore.compactor.cleaner.run.interval",
                "1s",
                "metastore.txn.opentxn.timeout",
                "100ms",
                "metastore.metadata.transformer.class",
                " "),
            RealHive.jars());
    hiveServer = new RealHive(metastore, folder.resolve("hive"), Map.of());
    server =
        SkepServer.start(
            "--no-auth",
            "--set",
            "hive.metastore.uris=" + metastore.uri(),
            "--set",
            "metastore.writable=*");
    hive = hiveServer.connect();
    skep = server.connect("ann");
    run(
        hive,
        "CREATE DATABASE remote LOCATION '%s/remote' MANAGEDLOCATION '%1$s/managed'"
            .formatted(hdfs.getURI()));
  }

  @AfterAll
  static void stop() throws Exception {
    try (var _ = hdfs;
        var _ = metastore;
        var _ = hiveServer;
        var _ = server;
        var _ = hive) {
      skep.close();
    }
  }

  @Test
  @Timeout(900)
  void skepAgreesAfterEachRandomChangeByHive() throws Exception {
    run(
        hive,
        "CREATE TABLE changing (id int, s string) PARTITIONED BY (p int) STORED AS ORC TBLPROPERTIES ('transactional' = 'true')",
        "CREATE TABLE remote.converted (id int, s string) STORED AS ORC",
        insert("remote.converted"),
        insert("remote.converted"),
        insert("remote.converted"),
        "ALTER TABLE remote.converted SET TBLPROPERTIES ('transactional' = 'true')",
        "CREATE TABLE appended (id int, s string) PARTITIONED BY (p int) TBLPROPERTIES ('transactional' = 'true', 'transactional_properties' = 'insert_only')",
        "CREATE EXTERNAL TABLE outer_one (id int, s string) PARTITIONED BY (p int)",
        insert("changing"),
        insert("appended"),
        insert("outer_one"));
    for (int step = 0; step < Integer.getInteger("steps", 80); step++) {
      String table = TABLES.get(random.nextInt(6) % TABLES.size());
      String done = change(table, step);
      List<String> expected = rows(hive, "SELECT * FROM " + table);
      assertThat(rows(skep, "SELECT * FROM " + table))
          .as("step %d: %s", step, done)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(row(skep, "SELECT count(*) FROM " + table + " WHERE id >= 20"))
          .isEqualTo(
              String.valueOf(
                  expected.stream()
                      .filter(line -> Integer.parseInt(line.split(" ")[0]) >= 20)
                      .count()));
    }
    assertThat(metastore.connect().showCompact(new ShowCompactRequest()).getCompacts())
        .anyMatch(each -> each.getState().matches("succeeded|ready for cleaning"));
    try (Connection spark = server.connect("ann")) {
      run(spark, "SET skep.engine=spark");
      for (String table : TABLES) {
        assertThat(rows(spark, "SELECT * FROM " + table))
            .as(table)
            .containsExactlyInAnyOrderElementsOf(rows(hive, "SELECT * FROM " + table));
      }
    }
    assertThatThrownBy(() -> run(skep, insert("changing")))
        .hasMessageContaining("transactional table of Hive's");
  }

  @Test
  void anOpenWriteIsLeftOutAndAReaderHoldsALock() throws Exception {
    run(
        hive,
        "CREATE TABLE slow (id int) STORED AS ORC TBLPROPERTIES ('transactional' = 'true')",
        "INSERT INTO slow VALUES (1)");
    var other = metastore.connect();
    long open = other.openTxns(new OpenTxnRequest(1, "bob", "here")).getTxnIds().getFirst();
    var allocation = new AllocateTableWriteIdsRequest("default", "slow");
    allocation.setTxnIds(List.of(open));
    other.allocateTableWriteIds(allocation);
    Path folder = metastore.warehouse().resolve("slow");
    Project.copyFolder(
        folder.resolve("delta_0000001_0000001_0000"), folder.resolve("delta_0000002_0000002_0000"));
    run(hive, "INSERT INTO slow VALUES (3)");
    assertThat(rows(skep, "SELECT * FROM slow")).containsExactlyInAnyOrder("1", "3");
    other.abortTxn(new AbortTxnRequest(open));
    assertThat(rows(skep, "SELECT * FROM slow")).containsExactlyInAnyOrder("1", "3");

    var reading =
        CompletableFuture.runAsync(
            () -> {
              try {
                rows(skep, "SELECT TRANSFORM (id) USING 'sleep 3' FROM slow");
              } catch (SQLException e) {
                throw new AssertionError(e);
              }
            });
    Await.until(
        "the table is locked",
        () -> other.showLocks(new ShowLocksRequest()).toString().contains("tablename:slow"));
    reading.join();
    Await.until(
        "the lock has gone", () -> other.showLocks(new ShowLocksRequest()).getLocksSize() == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"textfile", "orc", "parquet", "avro", "sequencefile", "rcfile"})
  void hiveReadsWhatSkepWrites(String format) throws Exception {
    String table = (format.length() % 2 == 0 ? "default." : "remote.") + "as_" + format;
    run(
        skep,
        """
        CREATE TABLE %s PARTITIONED BY (p) STORED AS %s AS
        SELECT n, concat('é', n) AS s, CAST(n / 3 AS decimal(12, 3)) AS small, CAST(n / 7 AS decimal(30, 10)) AS wide, date_add(DATE '1500-02-27', n) AS day,
          TIMESTAMP '2024-03-31 02:30:00.123' AS moment, array(n, NULL) AS list, map('k', n) AS pairs, named_struct('a', n) AS nested, IF(n = 3, NULL, concat('x/', n %% 2)) AS p
        FROM (SELECT explode(array(1, 2, 3, 4)) AS n) numbers
        """
            .formatted(table, format));
    String query = "SELECT * FROM " + table;
    assertThat(rows(hive, query)).hasSize(4).containsExactlyInAnyOrderElementsOf(rows(skep, query));

    // Hive answers a count from its statistics unless they are marked as stale.
    run(hive, "ANALYZE TABLE " + table + " PARTITION (p) COMPUTE STATISTICS");
    run(
        skep,
        "INSERT INTO " + table + " " + query,
        "CREATE VIEW " + table + "_view AS " + query + " WHERE n > 1");
    assertThat(row(hive, "SELECT count(*) FROM " + table)).isEqualTo("8");
    assertThat(rows(hive, query + "_view"))
        .hasSize(6)
        .containsExactlyInAnyOrderElementsOf(rows(skep, query + "_view"));
  }

  @Test
  void eachCallsTheOthersFunctions() throws Exception {
    hdfs.getFileSystem()
        .copyFromLocalFile(
            new org.apache.hadoop.fs.Path(Project.EXAMPLES_JAR.toUri()),
            new org.apache.hadoop.fs.Path("/examples.jar"));
    String definition =
        " AS 'dev.skep.examples.Strip' USING JAR '" + hdfs.getURI() + "/examples.jar'";
    run(hive, "CREATE FUNCTION remote.by_hive" + definition);
    run(skep, "CREATE FUNCTION remote.by_skep" + definition);
    assertThat(row(skep, "SELECT remote.by_hive('hadoop', 'ha')")).isEqualTo("doop");
    run(hive, "RELOAD FUNCTION");
    assertThat(row(hive, "SELECT remote.by_skep('hadoop', 'ha')")).isEqualTo("doop");
  }

  @Test
  void verifyComparesAScriptsQueriesAndWritesNothing(@TempDir Path folder) throws Exception {
    run(
        hive,
        "CREATE EXTERNAL TABLE checked AS SELECT n, n / 3 AS d, CAST(n AS decimal(5, 2)) AS m, TIMESTAMP '2024-01-01 00:00:00' AS t, DATE '2024-01-01' AS day, map('k', n / 7) AS pairs, unhex('ff') AS b FROM (SELECT explode(array(1, 2, 3)) AS n) s");
    Path script =
        Files.writeString(
            folder.resolve("nightly.sql"),
            """
    SET hivevar:source=checked;
    SELECT * FROM ${source} ORDER BY n DESC;
    INSERT INTO checked SELECT * FROM checked;
    SELECT rand() FROM checked;
    SELECT * FROM absent;
    """);
    Process verify =
        Project.skep(
                List.of(
                    "verify",
                    "--url",
                    server.url(),
                    "--against",
                    hiveServer.url(),
                    script.toString()))
            .redirectErrorStream(true)
            .start();
    assertThat(new String(verify.getInputStream().readAllBytes(), UTF_8))
        .containsSubsequence(
            "line 2: agree",
            "3 rows",
            "line 3: skipped",
            "line 4: differ",
            "line 5: failed",
            "1 agree, 1 differ, 1 failed, 1 skipped")
        .doesNotContain("WARNING", "SLF4J");
    assertThat(verify.waitFor()).isEqualTo(1);
    assertThat(row(hive, "SELECT count(*) FROM checked")).isEqualTo("3");
  }

  /** Has Hive make one change, and tells which. */
  private String change(String table, int step) throws Exception {
    boolean full = TABLES.indexOf(table) < 2;
    boolean transactional = TABLES.indexOf(table) < 3;
    String partition = table.contains("converted") ? "" : "p=" + random.nextInt(2);
    String some = " WHERE id % 5 = " + random.nextInt(5);
    String sql =
        switch (random.nextInt(11)) {
          case 0, 1 -> full ? "UPDATE " + table + " SET s = 'u" + step + "'" + some : insert(table);
          case 2, 3 ->
              full
                  ? "DELETE FROM " + table + some
                  : "ALTER TABLE " + table + " DROP IF EXISTS PARTITION (p = 2)";
          case 4 ->
              full
                  ? "MERGE INTO %s t USING (SELECT explode(array(%d, 1%d)) AS id) s ON t.id = s.id WHEN MATCHED AND t.s > 'u' THEN DELETE WHEN MATCHED THEN UPDATE SET s = 'm' WHEN NOT MATCHED THEN INSERT (id, s%s) VALUES (s.id, 'n'%s)"
                      .formatted(
                          table,
                          random.nextInt(40),
                          step + 100,
                          partition.isEmpty() ? "" : ", p",
                          partition.isEmpty() ? "" : ", 1")
                  : "ALTER TABLE "
                      + table
                      + (transactional
                          ? " SET TBLPROPERTIES ('step' = '" + step + "')"
                          : " SET FILEFORMAT "
                              + List.of("ORC", "PARQUET", "TEXTFILE").get(step % 3));
          case 5 -> "ALTER TABLE " + table + " ADD COLUMNS (c" + step + " int)";
          case 6 -> transactional ? "ABORT" : insert(table);
          case 7, 8 -> transactional ? "COMPACT" : insert(table);
          default -> insert(table);
        };
    if (sql.equals("ABORT")) {
      abort(full && random.nextBoolean() ? "DELETE FROM " + table + some : insert(table));
    } else if (sql.equals("COMPACT")) {
      compact(table, partition);
    } else {
      run(hive, sql);
    }
    return sql;
  }

  /** Asks the metastore, since Hive's statement for this needs the metastore's own database. */
  private void compact(String table, String partition) throws Exception {
    var other = metastore.connect();
    var request =
        new CompactionRequest(
            table.split("\\.")[0],
            table.split("\\.")[1],
            random.nextBoolean() ? CompactionType.MAJOR : CompactionType.MINOR);
    request.setPartitionname(partition.isEmpty() ? null : partition);
    other.compact2(request);
    Await.until(
        "the compaction ends",
        Duration.ofMinutes(2),
        () ->
            other.showCompact(new ShowCompactRequest()).getCompacts().stream()
                .noneMatch(each -> each.getState().matches("initiated|working")));
  }

  /** Aborts a statement's transaction once it has its lock. Hive goes on to write its files. */
  private static void abort(String sql) throws Exception {
    var running =
        CompletableFuture.runAsync(
            () -> {
              try {
                run(hive, sql);
              } catch (SQLException e) {
                assertThat(e.getMessage()).matches("(?is).*(abort|lock|txn).*");
              }
            });
    var other = metastore.connect();
    Await.until(
        "the statement has a lock",
        () -> {
          for (var lock : other.showLocks(new ShowLocksRequest()).getLocks()) {
            if (!lock.getUser().equals("ann")) {
              Thread.sleep(200);
              other.abortTxns(new AbortTxnsRequest(List.of(lock.getTxnid())));
              return true;
            }
          }
          return running.isDone();
        });
    running.join();
  }

  private String insert(String table) {
    boolean partitioned = !table.contains("converted");
    // Hive misreads a partition to which rows of a newer format are added, so those get a fresh
    // one.
    int fresh = 3 + random.nextInt(1_000_000);
    return "INSERT INTO %s (id, s%s) ".formatted(table, partitioned ? ", p" : "")
        + IntStream.range(0, 12)
            .mapToObj(
                i ->
                    "(%d, 's%d'%s)"
                        .formatted(
                            random.nextInt(40),
                            i,
                            !partitioned ? "" : ", " + (table.contains("outer") ? fresh : i % 3)))
            .collect(Collectors.joining(", ", "VALUES ", ""));
  }
}
