package dev.skep.tests.metastore;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Fixtures;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.Ports;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Function;
import io.trino.hive.thrift.metastore.FunctionType;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.PrincipalType;
import io.trino.hive.thrift.metastore.ResourceType;
import io.trino.hive.thrift.metastore.ResourceUri;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What holds for every version of the metastore. The test plays the other programs that use it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MetastoreSuite {
  RealMetastore metastore;
  SkepServer server;
  Connection skep;
  private ThriftHiveMetastore.Client other;
  private Path files;

  abstract String version();

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    metastore = new RealMetastore(version(), folder.resolve("metastore"), Map.of());
    files = Files.createDirectories(folder.resolve("files"));
    // Nothing listens at the first address.
    server =
        SkepServer.start(
            "--no-auth",
            "--set",
            "hive.metastore.uris=thrift://127.0.0.1:" + Ports.free() + "," + metastore.uri(),
            "--set",
            "metastore.writable=marts,fresh");
    for (String name : List.of("sales", "marts")) {
      metastore.connect().createDatabase(new Database(name, "", null, Map.of()));
    }
  }

  @BeforeEach
  void connect() throws Exception {
    other = metastore.connect();
    skep = server.connect("ann");
  }

  @AfterEach
  void disconnect() throws Exception {
    skep.close();
  }

  @AfterAll
  void stop() {
    try (var _ = metastore;
        var _ = server) {
      skep = null;
    }
  }

  @Test
  void eachPartitionIsReadInItsOwnPlaceFormatAndColumns() throws Exception {
    create("events", "id:bigint name:string extra:int", "day:string hour:int", Map.of());
    add("events", "1,ann,7", storage("id:bigint name:string extra:int", ","), "2024-01-01", "1");
    add("events", "2|bob|8", storage("id:int name:string", "|"), "2024/01 02", "12");
    add(
        "events",
        "3,cy,9",
        storage("id:bigint name:string extra:int", ","),
        "__HIVE_DEFAULT_PARTITION__",
        "__HIVE_DEFAULT_PARTITION__");

    String all = "SELECT * FROM sales.events ";
    assertThat(rows(skep, all + "ORDER BY id"))
        .containsExactly(
            "1 | ann | 7 | 2024-01-01 | 1",
            "2 | bob | NULL | 2024/01 02 | 12",
            "3 | cy | 9 | __HIVE_DEFAULT_PARTITION__ | NULL");
    Map<String, String> ids =
        Map.of(
            "day = '2024-01-01'",
            "1",
            "day = '2024/01 02' AND hour = 12",
            "2",
            "hour > 2",
            "2",
            "hour IN (1, 12)",
            "3",
            "hour IS NULL",
            "3",
            "day > '2024-02'",
            "5",
            "day LIKE '2024%'",
            "3",
            "hour BETWEEN -5 AND 1",
            "1",
            "day = 'none'",
            "NULL",
            "hour <> 1 OR day = '2024-01-01'",
            "3");
    for (var each : ids.entrySet()) {
      assertThat(row(skep, "SELECT sum(id) FROM sales.events WHERE " + each.getKey()))
          .as(each.getKey())
          .isEqualTo(each.getValue());
    }
    assertThat(rows(skep, "SHOW PARTITIONS sales.events WHERE hour >= 1 ORDER BY hour DESC"))
        .containsExactly("day=2024%2F01 02/hour=12", "day=2024-01-01/hour=1");

    other.dropPartition("sales", "events", List.of("2024-01-01", "1"), false);
    assertThat(row(skep, "SELECT count(*) FROM sales.events")).isEqualTo("2");
  }

  @Test
  void toolsSeeItsTablesAndViewsBesideSkepsOwn() throws Exception {
    Files.writeString(
        create("shops", "id:int city:string", "", Map.of("comment", "Where we sell"))
            .resolve("rows"),
        "1,Oslo\n2,Rome\n");
    view("cities", "SELECT `shops`.`city` FROM `sales`.`shops`", "SELECT city FROM shops");
    run(
        skep,
        "CREATE DATABASE mine",
        "CREATE TABLE mine.visits AS SELECT 2 AS shop",
        "USE sales",
        "CREATE TEMPORARY TABLE scratch AS SELECT * FROM shops");

    assertThat(row(skep, "SELECT city FROM scratch JOIN mine.visits ON id = shop"))
        .isEqualTo("Rome");
    assertThat(rows(skep, "SHOW TABLES")).contains("cities", "scratch", "shops");
    assertThat(rows(skep, "SHOW DATABASES"))
        .containsSubsequence("default", "marts", "mine", "sales");
    assertThat(rows(skep, "DESCRIBE FORMATTED shops").toString())
        .contains("EXTERNAL_TABLE", "Where we sell");
    try (Connection beeline =
        HiveDriver.connect(server.hive2Url().replace("default", "sales"), "bob", "")) {
      assertThat(rows(beeline, "SELECT * FROM cities ORDER BY city"))
          .containsExactly("Oslo", "Rome");
      assertThat(rows(beeline.getMetaData().getTables(null, "sales", "%", null)))
          .anyMatch(line -> line.contains("shops | TABLE | Where we sell"))
          .anyMatch(line -> line.contains("cities | VIEW"));
      assertThat(rows(beeline.getMetaData().getColumns(null, "sal%", "shops", "%"))).hasSize(2);
    }
  }

  @Test
  void aDatabaseOfSkepsOwnHidesOneOfItsNameUnlessItIsEmpty() throws Exception {
    run(skep, "CREATE DATABASE twin", "CREATE TABLE twin.ours (n int)");
    other.createDatabase(new Database("twin", "theirs", null, Map.of()));
    try (Statement statement = skep.createStatement()) {
      statement.executeQuery("SHOW DATABASES").close();
      assertThat(statement.getWarnings().getMessage()).contains("twin hides");
    }
    assertThat(row(skep, "DESCRIBE DATABASE twin")).doesNotContain("theirs");
    run(skep, "DROP TABLE twin.ours");
    assertThat(row(skep, "DESCRIBE DATABASE twin")).contains("theirs");
    for (String sql :
        List.of(
            "CREATE TABLE t (n int)",
            "CREATE FUNCTION f AS 'org.apache.hadoop.hive.ql.udf.UDFHex'",
            "CREATE VIEW sales.v AS SELECT 1",
            "DROP DATABASE twin")) {
      assertThatThrownBy(() -> run(skep, sql)).as(sql).hasMessageContaining("metastore.writable");
    }
  }

  @Test
  void itsFunctionsAreCallableAndFollowTheirJars() throws Exception {
    Path jar = Files.copy(Fixtures.jar("v1"), files.resolve("tag.jar"));
    // An old file, which is fetched once and not for each statement.
    Files.setLastModifiedTime(jar, FileTime.fromMillis(1000));
    other.createFunction(
        new Function(
            "tag",
            "sales",
            "fixtures.Version",
            "bob",
            PrincipalType.USER,
            0,
            FunctionType.JAVA,
            List.of(new ResourceUri(ResourceType.JAR, "file://" + jar))));
    try (Connection second = server.connect("bob")) {
      String before = row(skep, "SELECT sales.tag('x')");
      assertThat(row(second, "SELECT sales.tag('x')")).isEqualTo(before);
      Files.copy(Fixtures.jar("v2"), jar, StandardCopyOption.REPLACE_EXISTING);
      assertThat(row(second, "SELECT sales.tag('x')")).isNotEqualTo(before);
    }
    assertThat(rows(skep, "SHOW FUNCTIONS LIKE 'sales.%'")).containsExactly("sales.tag");
    assertThat(rows(skep, "DESCRIBE FUNCTION EXTENDED sales.tag"))
        .contains("Function type:PERSISTENT");
    assertThatThrownBy(() -> run(skep, "SELECT sales.absent(1)"))
        .hasMessageContaining("Invalid function");

    run(
        skep,
        "CREATE FUNCTION marts.strip AS 'dev.skep.examples.Strip' USING JAR '"
            + Project.EXAMPLES_JAR
            + "'");
    assertThat(other.getFunction("marts", "strip").getResourceUris().getFirst().getUri())
        .isEqualTo("file://" + Project.EXAMPLES_JAR);
    assertThat(row(skep, "SELECT marts.strip('hadoop', 'ha')")).isEqualTo("doop");
    run(skep, "DROP FUNCTION marts.strip");
    assertThat(other.getFunctions("marts", "*")).isEmpty();
  }

  @Test
  void whatCannotBeReadIsListedAndRefusedByName() throws Exception {
    create(
        "wide",
        "k:string",
        "",
        Map.of("storage_handler", "org.apache.hadoop.hive.hbase.HBaseStorageHandler"));
    create(
        "lake",
        "col:array<string>",
        "",
        Map.of(
            "spark.sql.sources.provider",
            "delta",
            "spark.sql.sources.schema",
            "{\"type\":\"struct\",\"fields\":[{\"name\":\"Id\",\"type\":\"long\"}]}"));
    view("presto", "/* Presto View */", "/* Presto View: e30= */");
    assertThat(rows(skep, "SHOW TABLES IN sales")).contains("wide", "lake", "presto");
    assertThat(row(skep, "DESCRIBE sales.lake")).startsWith("id | bigint");
    Map.of("wide", "HBaseStorageHandler", "lake", "data source delta", "presto", "Trino's SQL")
        .forEach(
            (table, cause) ->
                assertThatThrownBy(() -> run(skep, "SELECT * FROM sales." + table))
                    .hasMessageContainingAll("Not supported", cause));
  }

  @Test
  void aWritableDatabaseTakesTablesPartitionsAndViews() throws Exception {
    run(
        skep,
        "USE marts",
        "CREATE TABLE daily PARTITIONED BY (day) STORED AS ORC AS SELECT 1 AS n, 'mon' AS day UNION ALL SELECT 2, 'a/b'");
    Table made = other.getTableReq(new GetTableRequest("marts", "daily")).getTable();
    assertThat(made.getTableType()).isEqualTo("EXTERNAL_TABLE");
    assertThat(made.getParameters()).containsEntry("external.table.purge", "TRUE");

    Partition counted = other.getPartition("marts", "daily", List.of("mon"));
    counted
        .getParameters()
        .putAll(Map.of("numRows", "1", "COLUMN_STATS_ACCURATE", "{\"BASIC_STATS\":\"true\"}"));
    other.alterPartition("marts", "daily", counted);
    run(
        skep,
        "INSERT INTO daily PARTITION (day = 'mon') VALUES (3)",
        "INSERT OVERWRITE TABLE daily PARTITION (day) SELECT n * 10, day FROM daily WHERE day <> 'mon'");
    assertThat(other.getPartition("marts", "daily", List.of("mon")).getParameters())
        .doesNotContainKeys("numRows", "COLUMN_STATS_ACCURATE");

    run(
        skep,
        "ALTER TABLE daily ADD COLUMNS (note string) CASCADE",
        "INSERT INTO daily PARTITION (day = 'mon') VALUES (0, 'late')",
        "ALTER TABLE daily PARTITION (day = 'mon') CHANGE n n bigint",
        "ALTER TABLE daily PARTITION (day = 'mon') RENAME TO PARTITION (day = 'tue')",
        "ALTER TABLE daily RENAME TO weekly",
        "CREATE VIEW total AS SELECT day, sum(n) AS n FROM weekly GROUP BY day",
        "CREATE TABLE daily AS SELECT 5 AS n");
    assertThat(rows(skep, "SELECT * FROM total ORDER BY day"))
        .containsExactly("a/b | 20", "tue | 4");
    assertThat(row(skep, "SELECT * FROM daily")).isEqualTo("5");
    run(skep, "ALTER TABLE weekly DROP PARTITION (day = 'tue')", "TRUNCATE TABLE daily");
    assertThat(other.getPartitionNames("marts", "weekly", (short) -1)).containsExactly("day=a%2Fb");
    assertThat(rows(skep, "SELECT * FROM daily")).isEmpty();

    run(skep, "DROP VIEW total", "DROP TABLE weekly", "DROP TABLE daily");
    assertThat(other.getAllTables("marts")).doesNotContain("total", "weekly", "daily");
    assertThat(Project.filesUnder(metastore.warehouse().resolve("marts.db"), ".orc")).isEmpty();
    run(skep, "CREATE DATABASE fresh");
    assertThat(other.getAllDatabases()).contains("fresh");
  }

  @Test
  void aWriteSparesTheFoldersOfItsOtherTables() throws Exception {
    Path outer = files.resolve("outer");
    run(
        skep,
        "USE marts",
        "CREATE TABLE outside (n int) LOCATION '" + outer + "'",
        "CREATE EXTERNAL TABLE same (n int) LOCATION '" + outer + "'",
        "INSERT INTO same VALUES (1)",
        "DROP TABLE outside");
    assertThat(row(skep, "SELECT * FROM same")).isEqualTo("1");

    Table inner = table("inner_one", "n:int", "", Map.of());
    inner.getSd().setLocation("file:" + outer.resolve("inner"));
    other.createTable(inner);
    Files.writeString(outer.resolve("inner/rows"), "2\n");
    for (String sql :
        List.of(
            "INSERT OVERWRITE TABLE same VALUES (3)",
            "INSERT OVERWRITE DIRECTORY '" + outer + "' SELECT 3")) {
      assertThatThrownBy(() -> run(skep, sql))
          .as(sql)
          .hasMessageContaining("would destroy the rows of table sales.inner_one");
    }
    assertThatThrownBy(() -> run(skep, "INSERT INTO sales.inner_one VALUES (3)"))
        .hasMessageContaining("metastore.writable");
    assertThat(row(skep, "SELECT * FROM sales.inner_one")).isEqualTo("2");
  }

  @Test
  void whatHiveWouldMisreadIsNotWritten() throws Exception {
    run(skep, "CREATE TABLE marts.hashed (n int) CLUSTERED BY (n) INTO 4 BUCKETS");
    assertThatThrownBy(() -> run(skep, "INSERT INTO marts.hashed VALUES (1)"))
        .hasMessageContaining("buckets");
    assertThatThrownBy(
            () ->
                run(
                    skep,
                    "CREATE TABLE marts.acid (n int) STORED AS ORC TBLPROPERTIES ('transactional' = 'true')"))
        .hasMessageContaining("transactional");
  }

  /** For a subclass to run, since a restart is slow. */
  void anOutageCostsOnlyTheStatementsThatNeedIt() throws Exception {
    run(
        skep,
        "CREATE DATABASE apart",
        "CREATE TABLE apart.t AS SELECT 1 AS n",
        "SHOW TABLES IN sales");
    metastore.close();
    assertThatThrownBy(() -> run(skep, "SHOW TABLES IN sales"))
        .hasMessageContainingAll("Cannot reach the metastore", metastore.uri());
    try (Connection fresh = server.connect("bob")) {
      run(fresh, "INSERT INTO apart.t VALUES (2)");
      assertThat(row(fresh, "SELECT upper('a'), sum(n) FROM apart.t")).isEqualTo("A | 3");
    }
    metastore.start();
    assertThat(rows(skep, "SHOW DATABASES")).contains("sales");
  }

  /** Gives its folder. */
  private Path create(String name, String columns, String keys, Map<String, String> properties)
      throws Exception {
    other.createTable(table(name, columns, keys, properties));
    return files.resolve(name);
  }

  private Table table(String name, String columns, String keys, Map<String, String> properties) {
    StorageDescriptor storage = storage(columns, ",");
    storage.setLocation("file://" + files.resolve(name) + "/");
    var table =
        new Table(
            name,
            "sales",
            "bob",
            0,
            0,
            0,
            storage,
            fields(keys),
            new HashMap<>(properties),
            null,
            null,
            "EXTERNAL_TABLE");
    table.putToParameters("EXTERNAL", "TRUE");
    return table;
  }

  private void view(String name, String expanded, String original) throws Exception {
    var storage = new StorageDescriptor();
    storage.setCols(fields("city:string"));
    storage.setSerdeInfo(new SerDeInfo());
    other.createTable(
        new Table(
            name,
            "sales",
            "bob",
            0,
            0,
            0,
            storage,
            List.of(),
            Map.of(),
            original,
            expanded,
            "VIRTUAL_VIEW"));
  }

  private void add(String table, String line, StorageDescriptor storage, String... values)
      throws Exception {
    Path folder = Files.createTempDirectory(files, "part");
    Files.writeString(folder.resolve("rows"), line + "\n");
    storage.setLocation("file:" + folder);
    other.addPartition(new Partition(List.of(values), "sales", table, 0, 0, storage, Map.of()));
  }

  private static StorageDescriptor storage(String columns, String separator) {
    var serde =
        new SerDeInfo(
            null,
            "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
            Map.of("field.delim", separator));
    return new StorageDescriptor(
        fields(columns),
        null,
        "org.apache.hadoop.mapred.TextInputFormat",
        "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
        false,
        -1,
        serde,
        List.of(),
        List.of(),
        Map.of());
  }

  private static List<FieldSchema> fields(String text) {
    return Stream.of(text.split(" "))
        .filter(field -> !field.isEmpty())
        .map(field -> field.split(":"))
        .map(pair -> new FieldSchema(pair[0], pair[1], null))
        .toList();
  }
}
