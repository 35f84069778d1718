package dev.skep.tests.spark;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A standalone master with two executor processes, and the warehouse on HDFS. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SparkClusterTest {
  @TempDir static Path folder;

  private static final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private static MiniDFSCluster hdfs;
  private static StandaloneCluster cluster;
  private static SkepServer server;
  private static Connection main;

  @BeforeAll
  static void start() throws Exception {
    cluster = own(new StandaloneCluster(folder.resolve("spark")));
    hdfs =
        own(
            new MiniDFSCluster.Builder(new Configuration(), folder.resolve("hdfs").toFile())
                .build());
    List<String> settings = new ArrayList<>(cluster.settings());
    settings.addAll(
        List.of(
            "skep.engine=spark",
            "catalog.warehouse=" + remote("warehouse"),
            "worker.java-options=-XX:TieredStopAtLevel=1",
            "session.default.spark.sql.files.maxPartitionBytes=1"));
    server =
        own(
            SkepServer.start(
                settings.stream().map(pair -> "--set=" + pair).toArray(String[]::new)));
    main = admin();
    run(
        main,
        "CREATE TABLE numbers (id int) PARTITIONED BY (p int)",
        "INSERT INTO numbers PARTITION (p) SELECT id, id % 4 FROM (SELECT posexplode(split(space(999), ' ')) AS (id, blank)) n");
  }

  private static <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable part : parts) {
      part.close();
    }
  }

  private static Connection admin() throws IOException, SQLException {
    return server.connect("admin", server.adminPassword());
  }

  private static String remote(String name) {
    return "hdfs://127.0.0.1:" + hdfs.getNameNodePort() + "/" + name;
  }

  @Test
  void aWriteSurvivesTheLossOfAnExecutorAndCommitsOnce() throws Exception {
    Hold hold = Hold.on(server, main);
    // The call follows the shuffle, so the executor takes finished tasks' output with it.
    String create =
        "CREATE TABLE sums AS SELECT %s AS k, sum(id) AS total, avg(id) AS mean FROM (SELECT id %% 10 AS k, id FROM numbers) n GROUP BY k"
            .formatted(hold.call("k"));
    Future<Integer> written = Hold.inBackground(() -> main.createStatement().executeUpdate(create));
    List<ProcessHandle> held = hold.awaitProcesses(2);
    assertThat(cluster.executors()).containsAll(held);
    held.getFirst().destroyForcibly();
    held.getFirst().onExit().join();
    hold.release();

    assertThat(written.get()).isEqualTo(10);
    assertThat(rows(main, "SELECT * FROM sums ORDER BY k"))
        .isEqualTo(
            IntStream.range(0, 10)
                .mapToObj(k -> k + " | " + (49_500 + 100 * k) + " | " + (495.0 + k))
                .toList());
    assertThat(Project.filesUnder(server.home().resolve("warehouse"), "")).isEmpty();
  }

  /** The script deals its rows anew each time, so two of its runs must not meet in one answer. */
  @Test
  @Order(Integer.MAX_VALUE - 1)
  @Tag("long")
  void aLostShuffleThatCannotBeRepeatedIsComputedAgainWhole() throws Exception {
    Hold hold = Hold.on(server, main);
    String dealt = "SELECT TRANSFORM(id) USING 'python3 deal.py' AS (k int, id int) FROM numbers";
    Path script =
        Files.writeString(
            server.newFolder().resolve("deal.py"),
            "import random, sys\nfor id in sys.stdin: print(random.randrange(40), id, sep='\\t', end='')");
    run(main, "ADD FILE " + script);
    String query =
        "SELECT if(k = 0, %s, k), collect_list(id) FROM (%s) d GROUP BY k"
            .formatted(hold.call("k"), dealt);
    Future<List<String>> groups = Hold.inBackground(() -> rows(main, query));
    ProcessHandle held = hold.awaitProcesses(1).getFirst();
    held.destroyForcibly();
    held.onExit().join();
    hold.release();

    assertThat(groups.get())
        .flatMap(group -> List.of(group.replaceAll(".*\\[|]", "").split(",")))
        .hasSize(1000)
        .doesNotHaveDuplicates();
  }

  @Test
  @Tag("long")
  void twoSessionsRunTwoVersionsOfAJarThatTravelsOnce() throws Exception {
    String query = "SELECT DISTINCT %s(cast(id * 0 AS string)) FROM numbers";
    String create = "CREATE OR REPLACE FUNCTION stored AS 'fixtures.Version' USING JAR '%s'";
    try (Connection other = admin()) {
      run(
          other,
          "CREATE TEMPORARY FUNCTION own AS 'fixtures.Version' USING JAR '"
              + Fixtures.jar("v1")
              + "'");
      run(main, create.formatted(Fixtures.jar("v1")));
      assertThat(row(main, query.formatted("stored"))).isEqualTo("0 v1");
      run(main, create.formatted(Fixtures.jar("v2")));
      assertThat(row(main, query.formatted("stored"))).isEqualTo("0 v2");
      assertThat(row(other, "SELECT DISTINCT own(stored(cast(id * 0 AS string))) FROM numbers"))
          .isEqualTo("0 v2 v1");
    }
    String hash =
        HexFormat.of()
            .formatHex(
                MessageDigest.getInstance("SHA-256")
                    .digest(Files.readAllBytes(Fixtures.jar("v1"))));
    assertThat(
            Project.filesUnder(cluster.folder().resolve("work"), "stderr").stream()
                .map(log -> fetches(log, hash))
                .max(Long::compare))
        .contains(1L);
  }

  private static long fetches(Path executorLog, String name) {
    try {
      return Project.textSoFar(executorLog)
          .lines()
          .filter(line -> line.contains("Executor: Fetching") && line.contains(name))
          .count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void functionsFindHivesLibrariesAndATaskOfTheirOwn() throws Exception {
    try (Connection connection = admin()) {
      run(
          connection,
          "ADD JAR " + Fixtures.jar("tasks"),
          "CREATE TEMPORARY FUNCTION row_id AS 'tasks.Ids'",
          "CREATE TEMPORARY FUNCTION groovy AS 'tasks.Libraries'");
      assertThat(
              rows(
                  connection,
                  "SELECT count(DISTINCT row_id()), max(if(id = 0, groovy('org.apache.commons.collections4.ListUtils.union([1], [2])'), '')) FROM numbers"))
          .containsExactly("1000 | [1, 2]");
    }
  }

  @Test
  void filesAreInPlaceForOneStatement() throws Exception {
    Path lookup =
        Files.writeString(server.newFolder().resolve("lookup.properties"), "0=even\n1=odd\n");
    try (Connection connection = admin()) {
      run(
          connection,
          "ADD JAR " + Fixtures.jar("contract"),
          "ADD FILE " + lookup,
          "ADD FILE " + Project.RESOURCES.resolve("scripts/tag.py"),
          "CREATE TEMPORARY FUNCTION lookup AS 'fixtures.Lookup'");
      assertThat(
              rows(
                  connection,
                  "SELECT DISTINCT v FROM (SELECT TRANSFORM(id, lookup(cast(id % 2 AS string))) USING 'python3 tag.py' AS k, v FROM numbers) t"))
          .containsExactlyInAnyOrder("first:even", "first:odd");
    }
    assertThat(Project.filesUnder(cluster.folder().resolve("work"), "lookup.properties")).isEmpty();
    assertThat(Project.filesUnder(cluster.folder().resolve("local"), "tag.py")).isEmpty();
  }

  @Test
  void aFailureNamesItsFunctionAndLeavesTheFolderAsItWas() throws Exception {
    run(
        main,
        "ADD JAR " + Fixtures.jar("contract"),
        "CREATE TEMPORARY FUNCTION fails_on AS 'fixtures.FailsOn'",
        "CREATE EXTERNAL TABLE lines (id int) LOCATION '" + remote("lines") + "'",
        "INSERT INTO lines SELECT id FROM numbers");
    assertThatThrownBy(
            () -> run(main, "INSERT OVERWRITE TABLE lines SELECT fails_on(id, 999) FROM numbers"))
        .hasMessageContainingAll("Function fails_on", "cannot digest 999");
    assertThat(row(main, "SELECT count(*), sum(id) FROM lines")).isEqualTo("1000 | 499500");
  }

  /** Last, because on a slow machine a cancel may cost the application. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aCancelEndsTheScriptsOnTheExecutors() throws Exception {
    try (Statement statement = main.createStatement()) {
      Future<?> query =
          Hold.inBackground(
              () ->
                  Sql.rows(
                      statement.executeQuery(
                          "SELECT TRANSFORM(id) USING 'sleep 600' AS x FROM numbers")));
      Await.until("a script runs", SparkClusterTest::scriptsRun);
      List<ProcessHandle> scripts =
          cluster.executors().stream().flatMap(ProcessHandle::descendants).toList();
      statement.cancel();
      assertThatThrownBy(query::get).hasMessageContaining("cancelled");
      Await.until(
          "the scripts are gone",
          () -> scripts.stream().allMatch(script -> script.info().command().isEmpty()));
    }
  }

  private static boolean scriptsRun() {
    return cluster.executors().stream()
        .flatMap(ProcessHandle::descendants)
        .anyMatch(child -> child.info().command().orElse("").endsWith("/sleep"));
  }

  @Test
  void aLargeResultIsFetchedFromTheExecutors() throws SQLException {
    assertThat(
            rows(main, "SELECT space(20000 + id) FROM numbers").stream()
                .mapToInt(String::length)
                .sum())
        .isEqualTo(20_499_500);
  }

  /** The rows take 1.5 GB, and an executor has 512 MB of heap and as much for sorting. */
  @Test
  @Tag("long")
  void aSortLargerThanAnExecutorsMemoryIsSharedAndFinishes() throws Exception {
    try (Connection connection = admin()) {
      run(
          connection,
          "SET spark.sql.shuffle.partitions=2",
          "CREATE TABLE sorted AS SELECT murmur_hash(id, n) AS k, concat(id, n, space(1000)) AS wide FROM numbers LATERAL VIEW posexplode(split(space(1499), ' ')) e AS n, blank ORDER BY k");
      List<Integer> stages =
          Project.filesUnder(cluster.folder().resolve("work"), "stderr").stream()
              .map(SparkClusterTest::lastStage)
              .toList();
      assertThat(Collections.frequency(stages, Collections.max(stages)))
          .as("the executors that sorted")
          .isEqualTo(2);
      run(connection, "SET skep.engine=embedded");
      assertThat(
              row(
                  connection,
                  "SELECT count(*), count(if(k < earlier, 1, NULL)), count(DISTINCT file) FROM (SELECT k, lag(k) OVER () earlier, INPUT__FILE__NAME file FROM sorted) s"))
          .isEqualTo("1500000 | 0 | 2");
    }
  }

  private static int lastStage(Path executorLog) {
    try {
      return Pattern.compile("Finished task \\S+ in stage (\\d+)")
          .matcher(Project.textSoFar(executorLog))
          .results()
          .mapToInt(found -> Integer.parseInt(found.group(1)))
          .max()
          .orElse(-1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  @Tag("long")
  void distributedKeysReachFunctionsOnBothExecutors() throws Exception {
    Hold hold = Hold.on(server, main);
    Future<String> sum =
        Hold.inBackground(
            () ->
                row(
                    main,
                    "SELECT sum(%s) FROM (SELECT id FROM numbers CLUSTER BY id) n"
                        .formatted(hold.call("id"))));
    assertThat(cluster.executors()).containsAll(hold.awaitProcesses(2));
    hold.release();
    assertThat(sum.get()).isEqualTo("499500");
  }

  @Test
  void theEmbeddedEngineSharesTheWarehouse() throws Exception {
    Path file = Files.writeString(server.newFolder().resolve("ids.txt"), "1\n2\n");
    try (Connection embedded = admin()) {
      run(
          embedded,
          "SET skep.engine=embedded",
          "CREATE TABLE mixed (id int)",
          "INSERT INTO mixed SELECT max(id) FROM numbers",
          "LOAD DATA LOCAL INPATH '" + file + "' INTO TABLE mixed");
    }
    assertThat(rows(main, "SELECT id FROM mixed")).containsExactlyInAnyOrder("1", "2", "999");
    String stored = row(main, "SELECT max(INPUT__FILE__NAME) FROM mixed");
    assertThat(stored).startsWith(remote("warehouse"));
    run(main, "DROP TABLE mixed");
    Await.until(
        "its files are gone",
        () -> !hdfs.getFileSystem().exists(new org.apache.hadoop.fs.Path(stored)));
  }

  @Test
  void whatExecutorsCannotDoSafelyIsRefused() throws Exception {
    assertThatThrownBy(
            () -> run(main, "INSERT OVERWRITE DIRECTORY '" + server.newFolder() + "' SELECT 1"))
        .hasMessageContaining("on the server's disk");
    assertThatThrownBy(
            () -> run(main, "INSERT OVERWRITE DIRECTORY '" + remote("warehouse") + "' SELECT 1"))
        .hasMessageContaining("the server's warehouse");
    run(main, "CREATE USER developer PASSWORD 'open-sesame' ROLE developer");
    assertThatThrownBy(() -> row(server.connect("developer", "open-sesame"), "SELECT 1"))
        .hasMessageContaining("worker.allow-unconfined-developers");
  }
}
