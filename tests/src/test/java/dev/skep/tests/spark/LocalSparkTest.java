package dev.skep.tests.spark;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.Ports;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.sqlfile.SqlFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Spark with a local master, where every scan is cut into several tasks and all rows are shuffled.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LocalSparkTest {
  private static final String PASSWORD = "open-sesame";
  private static final Pattern ORDERED = Pattern.compile(".*(ORDER|SORT) BY [^()]*");

  private static SkepServer server;
  private static Connection spark;
  private static Connection embedded;

  @BeforeAll
  static void start() throws Exception {
    server =
        SkepServer.start(
            "--set=skep.engine=spark",
            "--set=spark.master=local[2]",
            "--set=worker.allow-unconfined-developers=true",
            "--set=worker.java-options=-XX:TieredStopAtLevel=1",
            "--set=session.default.spark.sql.files.maxPartitionBytes=1",
            "--set=session.default.spark.sql.shuffle.partitions=3");
    spark = admin();
    embedded = admin();
    run(
        embedded,
        "SET skep.engine=embedded",
        "CREATE USER developer PASSWORD '" + PASSWORD + "' ROLE developer");
    for (String jar : List.of("basic", "contract", "sdk", "spark")) {
      run(spark, "ADD JAR " + Fixtures.jar(jar));
      run(embedded, "ADD JAR " + Fixtures.jar(jar));
    }
    for (String statement : lines("tables.sql")) {
      run(embedded, statement);
      if (statement.contains("TEMPORARY")) {
        run(spark, statement);
      }
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  @Tag("long")
  void writesAndChangesAnIcebergTable() throws SQLException {
    run(
        spark,
        "CREATE TABLE iced PARTITIONED BY SPEC (bucket(3, id)) STORED BY ICEBERG AS SELECT explode(array(1, 2, 3, 4, 5)) AS id",
        "INSERT INTO iced SELECT id + 10 FROM iced",
        "UPDATE iced SET id = 20 WHERE id = 2",
        "DELETE FROM iced WHERE id > 12 AND id < 20");
    assertThat(rows(spark, "SELECT count(*), sum(id) FROM iced")).containsExactly("7 | 56");
    assertThat(rows(spark, "SELECT count(*) FROM default.iced.snapshots")).containsExactly("4");
  }

  private static Connection admin() throws SQLException {
    try {
      return server.connect("admin", server.adminPassword());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> lines(String file) throws IOException {
    return Files.readAllLines(Project.RESOURCES.resolve("spark").resolve(file)).stream()
        .filter(line -> !line.startsWith("--"))
        .toList();
  }

  /** All connections are one user's, and so share one application. */
  @TestFactory
  Stream<DynamicTest> sqlFiles() {
    return sqlFiles(
        "functions/hive_surroundings",
        "hive/function_contract",
        "hive/transform",
        "queries/kept_state",
        "skep/function_kinds",
        "skep/explain_analyze",
        "skep/honest_calls",
        "skep/scripts");
  }

  @TestFactory
  @Tag("long")
  Stream<DynamicTest> functionsInTheirStatements() {
    return sqlFiles("functions/in_java", "functions/in_python", "functions/in_sql");
  }

  private static Stream<DynamicTest> sqlFiles(String... names) {
    return Stream.of(names)
        .map(
            name ->
                DynamicTest.dynamicTest(
                    name,
                    () ->
                        SqlFile.run(
                            Project.RESOURCES.resolve("sql/" + name + ".test"),
                            server,
                            _ -> admin())));
  }

  @TestFactory
  Stream<DynamicTest> answersAreThoseOfTheEmbeddedEngine() throws IOException {
    return lines("queries.sql").stream()
        .map(
            query ->
                DynamicTest.dynamicTest(
                    query,
                    () -> {
                      List<String> expected = rows(embedded, query);
                      for (String copied :
                          query.matches(".*(JOIN|EXISTS).*")
                              ? List.of("-1", "10m")
                              : List.of("-1")) {
                        run(spark, "SET spark.sql.autoBroadcastJoinThreshold=" + copied);
                        if (ORDERED.matcher(query).matches()) {
                          assertThat(rows(spark, query)).as(query).isEqualTo(expected);
                        } else {
                          assertThat(rows(spark, query).stream().sorted())
                              .as(query)
                              .isEqualTo(expected.stream().sorted().toList());
                        }
                      }
                    }));
  }

  @Test
  void functionsRunInSparksTasksUnlessTheSessionSaysOtherwise() throws SQLException {
    String create = "CREATE TEMPORARY FUNCTION place AS 'fixtures.Place'";
    run(spark, create);
    run(embedded, create);
    assertThat(rows(spark, "SELECT DISTINCT place(id) FROM a"))
        .hasSizeGreaterThan(1)
        .allMatch(place -> place.contains("Executor task launch worker"));
    assertThat(rows(embedded, "SELECT DISTINCT place(id) FROM a"))
        .isNotEmpty()
        .noneMatch(place -> place.contains("Executor"));
  }

  @Test
  void allTasksOfAWriteCommitTogetherOrNotAtAll() throws SQLException {
    for (String kind : List.of("", "EXTERNAL")) {
      String table = "copy" + kind;
      run(
          spark,
          "CREATE %s TABLE %s (id int) PARTITIONED BY (k int)".formatted(kind, table),
          "INSERT INTO " + table + " PARTITION (k) SELECT -1, k FROM a",
          "FROM a INSERT OVERWRITE TABLE " + table + " PARTITION (k) SELECT id, k");
      assertThatThrownBy(
              () ->
                  run(
                      spark,
                      "INSERT OVERWRITE TABLE "
                          + table
                          + " PARTITION (k) SELECT fails_on(id, 299) + 1, k FROM a"))
          .hasMessageContainingAll("Function fails_on", "cannot digest 299");
      assertThat(rows(embedded, "SELECT id, k FROM " + table))
          .containsExactlyInAnyOrderElementsOf(rows(embedded, "SELECT id, k FROM a"));
    }
  }

  @Test
  void rowsAreChangedAsByTheEmbeddedEngine() throws SQLException {
    for (Connection engine : List.of(spark, embedded)) {
      String table = engine.equals(spark) ? "changed_there" : "changed_here";
      run(
          engine,
          "CREATE TABLE " + table + " PARTITIONED BY (k) AS SELECT * FROM a WHERE id > 9",
          "UPDATE " + table + " SET v = fails_on(id, -1) WHERE v < 20",
          "DELETE FROM " + table + " WHERE id IN (SELECT id * 3 FROM b)",
          "MERGE INTO "
              + table
              + " t USING a ON t.id = a.id WHEN MATCHED AND a.v = 3 THEN DELETE WHEN MATCHED AND a.v > 30 THEN UPDATE SET m = a.m, k = 9 WHEN NOT MATCHED THEN INSERT (id, k) VALUES (a.id, 8)");
    }
    assertThat(rows(embedded, "SELECT * FROM changed_there"))
        .hasSizeGreaterThan(250)
        .containsExactlyInAnyOrderElementsOf(rows(embedded, "SELECT * FROM changed_here"));
    assertThatThrownBy(
            () ->
                run(
                    spark,
                    "MERGE INTO changed_there t USING a ON t.id = a.v WHEN MATCHED THEN DELETE"))
        .hasMessageContaining("Cardinality");
  }

  @Test
  void theFilesOfASortedWriteFollowEachOtherInOrder() throws SQLException {
    for (String kind : List.of("", "EXTERNAL")) {
      run(
          spark,
          "CREATE %1$s TABLE sorted%1$s AS SELECT id FROM a ORDER BY id DESC".formatted(kind));
      assertThat(rows(embedded, "SELECT id FROM sorted" + kind))
          .isEqualTo(rows(embedded, "SELECT id FROM a ORDER BY id DESC"));
      assertThat(rows(embedded, "SELECT DISTINCT INPUT__FILE__NAME FROM sorted" + kind)).hasSize(3);
    }
  }

  @Test
  void tasksFillDefaultsAndEnforceConstraints() throws SQLException {
    run(
        spark,
        "CREATE TABLE checked (id int NOT NULL, who string DEFAULT current_user(), CHECK (id < 300))",
        "INSERT INTO checked (id) SELECT id FROM a");
    assertThatThrownBy(() -> run(spark, "INSERT INTO checked (id) SELECT k FROM a"))
        .hasMessageContaining("NOT NULL constraint violated");
    assertThatThrownBy(() -> run(spark, "INSERT INTO checked (id) SELECT id + 1 FROM a"))
        .hasMessageContaining("CHECK constraint violated");
    assertThat(row(embedded, "SELECT who, count(*) FROM checked GROUP BY who"))
        .isEqualTo("admin | 300");
  }

  @Test
  void aLargeResultComesBackWholeAndInOrder() throws SQLException {
    List<String> rows = rows(spark, "SELECT id, repeat(s, 20000) FROM a");
    assertThat(rows.equals(rows(embedded, "SELECT id, repeat(s, 20000) FROM a"))).isTrue();
  }

  @Test
  void aTimeoutStopsTheTasks() throws SQLException {
    try (Statement statement = spark.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(
              () -> statement.execute("SELECT TRANSFORM(id) USING 'sleep 600' AS x FROM a"))
          .isInstanceOf(SQLTimeoutException.class);
    }
    Await.until(
        "the scripts are gone",
        () ->
            server
                .process()
                .descendants()
                .noneMatch(child -> child.info().command().orElse("").endsWith("/sleep")));
    assertThat(row(spark, "SELECT count(*) FROM a")).isEqualTo("300");
  }

  /** Last, so that no other test pays for the new driver's warming up. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aDeadDriverCostsOnlyItsStatement() throws Exception {
    Hold hold = Hold.on(server, spark);
    run(spark, "CREATE TABLE unwritten (id int)");
    Future<?> insert =
        Hold.inBackground(
            () ->
                spark
                    .createStatement()
                    .execute("INSERT INTO unwritten SELECT " + hold.call("id") + " FROM a"));
    hold.awaitProcesses(1).getFirst().destroyForcibly();
    assertThatThrownBy(insert::get).hasMessageContainingAll("function hold", "killed from outside");
    assertThat(row(spark, "SELECT count(*) FROM unwritten")).isEqualTo("0");
  }

  @Test
  void onlyAnAdminSetsWhatReachesBeyondAQuery() throws SQLException {
    try (Connection developer = server.connect("developer", PASSWORD)) {
      run(developer, "SET spark.sql.shuffle.partitions=7", "SET skep.engine=embedded");
      for (String key : List.of("spark.master", "spark.executor.extraJavaOptions", "spark.jars")) {
        assertThatThrownBy(() -> run(developer, "SET " + key + "=x"))
            .hasMessageContainingAll(key, "admin role");
      }
      assertThatThrownBy(() -> run(developer, "SET spark.sql.ansi.enabled=true"))
          .hasMessageContainingAll("Not supported", "spark.sql.ansi.enabled");
      assertThatThrownBy(() -> run(developer, "SET spark.sql.shuffle.partitions=0"))
          .hasMessageContaining("expects a number");
      assertThatThrownBy(() -> run(developer, "SET skep.engine=tez"))
          .hasMessageContaining("embedded or spark");
    }
  }

  @Test
  void aRemoteMasterIsRefusedWhileTheWarehouseIsLocal() throws Exception {
    try (Connection admin = admin()) {
      run(admin, "SET spark.master=spark://127.0.0.1:" + Ports.free());
      assertThatThrownBy(() -> run(admin, "SELECT 1"))
          .hasMessageContainingAll("catalog.warehouse", "skep.spark.shared-disk");
    }
  }
}
