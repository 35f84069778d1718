package dev.skep.tests.hive2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Fixtures;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import schemacrawler.schemacrawler.LimitOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.tools.utility.SchemaCrawlerUtility;
import us.fatehi.utility.datasource.DatabaseConnectionSources;
import us.fatehi.utility.datasource.MultiUseUserCredentials;

/** JDBC's metadata, which must be the same on both protocols. */
class MetadataTest {
  private static final SkepServer SERVER = SkepServer.shared();

  @BeforeAll
  static void createTables() throws SQLException {
    try (Connection connection = SERVER.connect("main")) {
      Sql.run(
          connection,
          "CREATE DATABASE meta_data",
          "CREATE DATABASE metaxdata",
          "USE meta_data",
          "CREATE TABLE orders (id bigint COMMENT 'The key', price decimal(7,2), tags array<string>)"
              + " COMMENT 'All orders' PARTITIONED BY (day varchar(10))",
          "CREATE VIEW cheap AS SELECT id FROM orders WHERE price < 1",
          "CREATE FUNCTION shout_p AS 'fixtures.Shout' USING JAR '" + Fixtures.jar("basic") + "'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"skep", "hive2"})
  void listsByJdbcPatterns(String protocol) throws SQLException {
    try (Connection connection = connect(protocol)) {
      Sql.run(
          connection,
          "CREATE TEMPORARY FUNCTION shout_t AS 'fixtures.Shout' USING JAR '"
              + Fixtures.jar("basic")
              + "'");
      DatabaseMetaData meta = connection.getMetaData();
      assertThat(Sql.rows(meta.getCatalogs())).isEmpty();
      assertThat(cells(meta.getSchemas(null, "META_DATA"), "TABLE_SCHEM"))
          .containsExactly("meta_data", "metaxdata");
      assertThat(cells(meta.getSchemas(null, "meta\\_%"), "TABLE_SCHEM"))
          .containsExactly("meta_data");
      assertThat(
              cells(
                  meta.getTables(null, "meta_data", "%", null),
                  "TABLE_NAME",
                  "TABLE_TYPE",
                  "REMARKS"))
          .containsExactly("orders TABLE All orders", "cheap VIEW null");
      assertThat(cells(meta.getTables(null, "meta%", null, new String[] {"VIEW"}), "TABLE_NAME"))
          .containsExactly("cheap");
      assertThat(
              cells(
                  meta.getColumns(null, "meta_data", "orders", null),
                  "ORDINAL_POSITION",
                  "COLUMN_NAME",
                  "DATA_TYPE",
                  "TYPE_NAME",
                  "COLUMN_SIZE",
                  "DECIMAL_DIGITS",
                  "REMARKS",
                  "IS_GENERATEDCOLUMN"))
          .containsExactly(
              "1 id -5 BIGINT 19 0 The key NO",
              "2 price 3 DECIMAL 7 2 null NO",
              "3 tags 2003 array<string> null null null NO",
              "4 day 12 VARCHAR 10 null null NO");
      assertThat(cells(meta.getColumns(null, "meta_data", "%", "i_"), "TABLE_NAME"))
          .containsExactly("cheap", "orders");
      assertThat(
              cells(meta.getFunctions(null, null, "shout\\__"), "FUNCTION_SCHEM", "FUNCTION_NAME"))
          .containsExactly("null shout_t", "meta_data shout_p");
      assertThat(cells(meta.getFunctions(null, "", "explode"), "FUNCTION_TYPE"))
          .containsExactly(String.valueOf(DatabaseMetaData.functionReturnsTable));
      assertThat(Sql.rows(meta.getPrimaryKeys(null, "meta_data", "orders"))).isEmpty();
      assertThat(Sql.rows(meta.getImportedKeys(null, "meta_data", "orders"))).isEmpty();
      assertThat(Sql.rows(meta.getIndexInfo(null, "meta_data", "orders", false, true))).isEmpty();
      assertThat(meta.getSQLKeywords()).contains("LATERAL");
    }
  }

  @Test
  void bothProtocolsGiveTheSameRows() throws SQLException {
    List<List<String>> answers = new ArrayList<>();
    for (String protocol : List.of("skep", "hive2")) {
      try (Connection connection = connect(protocol)) {
        DatabaseMetaData meta = connection.getMetaData();
        List<String> rows = new ArrayList<>(Sql.rows(meta.getTypeInfo()));
        rows.addAll(Sql.rows(meta.getTableTypes()));
        rows.addAll(Sql.rows(meta.getTables(null, "meta_data", null, null)));
        rows.addAll(Sql.rows(meta.getColumns(null, "meta_data", null, null)));
        rows.addAll(Sql.rows(meta.getFunctions(null, "", "%")));
        answers.add(rows);
      }
    }
    assertThat(answers.getFirst()).hasSizeGreaterThan(400).isEqualTo(answers.getLast());
  }

  @ParameterizedTest
  @ValueSource(strings = {"skep", "hive2"})
  void schemaCrawlerFindsTablesAndColumns(String protocol) throws Exception {
    var options =
        SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
            .withLimitOptions(
                LimitOptionsBuilder.builder()
                    .includeSchemas(Pattern.compile("`?meta_data`?"))
                    .toOptions());
    try (var source =
        protocol.equals("skep")
            ? DatabaseConnectionSources.newDatabaseConnectionSource(
                SERVER.url(), new MultiUseUserCredentials("main", ""))
            : DatabaseConnectionSources.fromDataSource(
                HiveDriver.dataSource(SERVER.hive2Url(), "main"))) {
      var catalog = SchemaCrawlerUtility.getCatalog(source, options);
      assertThat(catalog.getTables())
          .map(
              table ->
                  table.getName() + table.getColumns().stream().map(it -> it.getName()).toList())
          .containsExactlyInAnyOrder("orders[id, price, tags, day]", "cheap[id]");
    }
  }

  private static Connection connect(String protocol) throws SQLException {
    return protocol.equals("skep")
        ? SERVER.connect("main")
        : HiveDriver.connect(SERVER.hive2Url(), "main", "");
  }

  private static List<String> cells(ResultSet result, String... labels) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (String label : labels) {
          cells.add(result.getString(label));
        }
        rows.add(String.join(" ", cells));
      }
      return rows;
    }
  }
}
