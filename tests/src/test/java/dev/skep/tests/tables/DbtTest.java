package dev.skep.tests.tables;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The statements of dbt-hive and dbt-spark, in the order in which their macros send them. */
class DbtTest {
  private static final String COMMENT = "/* {\"app\": \"dbt\", \"node_id\": \"model.shop.m\"} */\n";
  private static final String MODEL =
      "with s as (select * from $.seed) select id, name, part from s";

  /** After a first run on the ids 1 and 2, and a second on 2 and 3. */
  private static final List<String> REPLACED = List.of("2 | run2 | p3", "3 | run2 | p2");

  private static final List<String> APPENDED =
      List.of("1 | run1 | p1", "2 | run1 | p2", "2 | run2 | p3", "3 | run2 | p2");
  private static final List<String> UPDATED =
      List.of("1 | run1 | p1", "2 | run2 | p3", "3 | run2 | p2");

  private Connection connection;
  private String database;
  private Path root;

  @BeforeEach
  void connect() throws SQLException {
    connection = SkepServer.shared().connectToNewDatabase();
    database = row(connection, "SELECT current_database()");
    run("USE default", "create schema if not exists $", "show databases", "select version()");
  }

  @AfterEach
  void close() throws SQLException {
    run("drop schema if exists $ cascade");
    connection.close();
  }

  @ParameterizedTest(name = "location_root={0}")
  @ValueSource(booleans = {false, true})
  void hive(boolean placed) throws Exception {
    root = placed ? SkepServer.shared().newFolder() : null;
    for (int round = 1; round <= 2; round++) {
      run("show tables in $", "show views in $\n-- a comment");
      drop("seed");
      seed(round, "stored as parquet");
      hiveTable("t__dbt_tmp", "t");
      drop("t");
      run(
          "alter table $.t__dbt_tmp rename to $.t",
          "alter table $.t change column name name string comment 'it\\'s'",
          "create or replace view $.v (id comment 'key', name, part) comment 'a view' as " + MODEL,
          "select * from (" + MODEL + ") as dbt_sbq where false limit 0",
          "SHOW TBLPROPERTIES $.v");
      hiveIncremental(
          round,
          "appended",
          "insert into $.appended (`id`, `name`, `part`) (select `id`, `name`, `part` from $.appended__dbt_tmp)");
      hiveIncremental(
          round,
          "overwritten",
          "insert overwrite table $.overwritten partition (part) select `id`, `name`, `part` from $.overwritten__dbt_tmp");
      hiveIncremental(
          round,
          "merged",
          """
          merge into $.merged as DBT_INTERNAL_DEST using $.merged__dbt_tmp as DBT_INTERNAL_SOURCE
          on (DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id)
          when matched then update set `id` = DBT_INTERNAL_SOURCE.`id`, `name` = DBT_INTERNAL_SOURCE.`name`, `part` = DBT_INTERNAL_SOURCE.`part`
          when not matched then insert (id, name, part) values (DBT_INTERNAL_SOURCE.id, DBT_INTERNAL_SOURCE.name, DBT_INTERNAL_SOURCE.part)
          """);
    }
    assertModels();
    if (placed) {
      try (Stream<Path> folders = Files.list(root)) {
        assertThat(folders.map(folder -> folder.getFileName().toString()))
            .containsExactlyInAnyOrder("seed", "t", "appended", "overwritten", "merged");
      }
    }
    // --full-refresh, and then on_schema_change.
    hiveTable("merged__dbt_tmp", "merged");
    run(
        "alter table $.merged rename to $.merged__dbt_backup",
        "alter table $.merged__dbt_tmp rename to $.merged");
    drop("merged__dbt_backup");
    assertThat(read("merged")).isEqualTo(REPLACED);
    run(
        "alter table $.merged add columns (`n` int);",
        "alter table $.merged change `n` `n` bigint");
  }

  private void hiveTable(String name, String model) throws SQLException {
    run(
        "create table $.%s comment 'a model' partitioned by (part) stored as orc %s TBLPROPERTIES (\"transactional\" = \"true\") as %s"
            .formatted(name, location(model), MODEL));
  }

  private void hiveIncremental(int round, String model, String strategy) throws SQLException {
    if (round == 1) {
      hiveTable(model, model);
      return;
    }
    drop(model + "__dbt_tmp");
    hiveTable(model + "__dbt_tmp", model);
    run("describe formatted $." + model, strategy);
    drop(model + "__dbt_tmp");
  }

  private void drop(String name) throws SQLException {
    for (String kind : List.of("table", "view", "materialized view")) {
      run("drop " + kind + " if exists $." + name);
    }
  }

  @ParameterizedTest(name = "location_root={0}")
  @ValueSource(booleans = {false, true})
  void spark(boolean placed) throws Exception {
    root = placed ? SkepServer.shared().newFolder() : null;
    for (int round = 1; round <= 2; round++) {
      run("drop table if exists $.seed");
      seed(round, "using parquet");
      run("drop table if exists $.t");
      sparkTable("create", "t", MODEL);
      run(
          "create or replace view $.v (`id` comment 'key', `name`, `part`) comment 'a view' as "
              + MODEL);
      sparkIncremental(
          round,
          "appended",
          "insert into table $.appended select `id`, `name`, `part` from appended__dbt_tmp");
      run("set spark.sql.sources.partitionOverwriteMode = DYNAMIC");
      sparkIncremental(
          round,
          "overwritten",
          "insert overwrite table $.overwritten partition (part) select `id`, `name`, `part` from overwritten__dbt_tmp");
      sparkIncremental(
          round,
          "merged",
          """
          merge into $.merged as DBT_INTERNAL_DEST using merged__dbt_tmp as DBT_INTERNAL_SOURCE
          on DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id when matched then update set * when not matched then insert *
          """);
      snapshot(round);
    }
    assertModels();
    assertThat(
            rows(
                connection,
                sql("select id, name, dbt_valid_to is null from $.history order by id, name")))
        .containsExactly(
            "1 | run1 | true", "2 | run1 | false", "2 | run2 | true", "3 | run2 | true");
    assertThat(rows(connection, sql("show table extended in $ like '*'")))
        .hasSize(7)
        .anyMatch(line -> line.startsWith(database + " | v | false | Type: VIEW\n"))
        .anyMatch(
            line ->
                line.contains(" | t | false | Type: MANAGED\n")
                    && line.contains("\n |-- part: string (nullable"));
    sparkTable("create or replace", "merged", "select * from $.merged where id > 1");
    assertThat(read("merged")).isEqualTo(REPLACED);
    run(
        "insert overwrite $.merged select 4, 'late', 'p2'",
        "alter table $.merged add columns n int, m string",
        "alter table $.merged alter column n type bigint;");
    assertThat(read("merged"))
        .containsExactly("2 | run2 | NULL | NULL | p3", "4 | late | NULL | NULL | p2");
  }

  private void sparkTable(String verb, String model, String query) throws SQLException {
    run(
        "%s table $.%s using parquet tblproperties ('a' = 'b') partitioned by (part) clustered by (id) into 2 buckets %s comment 'a model' as %s"
            .formatted(verb, model, location(model), query));
  }

  private void sparkIncremental(int round, String model, String strategy) throws SQLException {
    if (round == 1) {
      sparkTable("create", model, MODEL);
    } else {
      run(
          "create or replace temporary view " + model + "__dbt_tmp as " + MODEL,
          "describe extended " + model + "__dbt_tmp",
          "describe extended $." + model,
          strategy);
    }
  }

  /** The check strategy, on the column {@code name}. */
  private void snapshot(int round) throws SQLException {
    String marks =
        "md5(coalesce(cast(id as string), '') || '|' || coalesce(cast(name as string), '')) as dbt_scd_id, current_timestamp() as dbt_valid_from";
    String open =
        "coalesce(nullif(current_timestamp(), current_timestamp()), null) as dbt_valid_to";
    if (round == 1) {
      sparkTable(
          "create or replace",
          "history",
          "select *, %s, %s from (%s) sbq".formatted(marks, open, "select * from $.seed"));
      return;
    }
    run(
        """
        create or replace view $.history__dbt_tmp as
        with fresh as (select *, %s from $.seed), known as (select * from $.history where dbt_valid_to is null)
        select 'insert' as dbt_change_type, fresh.*, %s
        from fresh left outer join known on known.id = fresh.id where known.id is null or known.name != fresh.name
        union all
        select 'update', fresh.id, fresh.name, fresh.part, known.dbt_scd_id, fresh.dbt_valid_from, current_timestamp()
        from fresh join known on known.id = fresh.id where known.name != fresh.name
        """
            .formatted(marks, open),
        """
        merge into $.history as DBT_INTERNAL_DEST using $.history__dbt_tmp as DBT_INTERNAL_SOURCE
        on DBT_INTERNAL_SOURCE.dbt_scd_id = DBT_INTERNAL_DEST.dbt_scd_id
        when matched and DBT_INTERNAL_DEST.dbt_valid_to is null and DBT_INTERNAL_SOURCE.dbt_change_type in ('update', 'delete')
        then update set dbt_valid_to = DBT_INTERNAL_SOURCE.dbt_valid_to
        when not matched and DBT_INTERNAL_SOURCE.dbt_change_type = 'insert' then insert *
        ;""",
        "drop view if exists $.history__dbt_tmp");
  }

  @Test
  void whatSkepLacksIsRefusedByName() throws SQLException {
    assertThatThrownBy(() -> run("create or replace table $.t using delta as select 1 a"))
        .hasMessageContaining("DELTA");
    assertThatThrownBy(() -> run("create table $.t using orc options (a \"b\") as select 1 a"))
        .hasMessageContaining("OPTIONS");
    run("create table $.t (a int, b int)");
    assertThatThrownBy(
            () ->
                run("merge into $.t using (select 1 a) s on false when not matched then insert *"))
        .hasMessageContaining("needs the column b");
  }

  private void seed(int round, String format) throws SQLException {
    String row = "(cast(%d.0 as bigint),cast('run%d' as string),cast('p%d' as string))";
    run(
        "create table $.seed (`id` bigint,`name` string,`part` string) %s %s comment 'a seed'"
            .formatted(format, location("seed")),
        "insert into $.seed values "
            + row.formatted(round, round, 2 * round - 1)
            + ","
            + row.formatted(round + 1, round, 2));
  }

  private void assertModels() throws SQLException {
    assertThat(read("t")).isEqualTo(REPLACED);
    assertThat(read("v")).isEqualTo(REPLACED);
    assertThat(read("appended")).isEqualTo(APPENDED);
    assertThat(read("overwritten")).isEqualTo(UPDATED);
    assertThat(read("merged")).isEqualTo(UPDATED);
  }

  private String location(String model) {
    return root == null ? "" : "location '" + root + "/" + model + "'";
  }

  private List<String> read(String model) throws SQLException {
    return rows(connection, sql("select * from $." + model + " order by id, name"));
  }

  private void run(String... statements) throws SQLException {
    for (String statement : statements) {
      Sql.run(connection, sql(statement));
    }
  }

  private String sql(String statement) {
    return COMMENT + statement.replace("$", database);
  }
}
