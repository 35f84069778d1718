package dev.skep.bench.speed;

import dev.skep.bench.TpcH;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The files that all servers read. Every value follows from its row's number and the seed. */
record Dataset(long rows, int groups, int seed, List<TpcH> tpcH) {
  private static final int BLOCK = 1000;
  private static final String SALES =
      "id bigint, customer int, amount double, quantity int, name string, note string, sold date, price decimal(9,2)";
  private static final String FETCHED = "id bigint, customer int, amount double, name string";

  /** A folder of files, and the query that fills it. */
  record Table(String name, String columns, String format, String query) {
    String hiveDefinition(Path folder) {
      return "CREATE EXTERNAL TABLE %s (%s) %s LOCATION '%s'"
          .formatted(
              name,
              columns,
              switch (format) {
                case "text" -> "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
                case "csv" -> "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";
                case "json" -> "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe'";
                default -> "STORED AS " + format;
              },
              folder.resolve(name));
    }

    String sparkDefinition(Path folder) {
      return "CREATE TABLE %s (%s) USING %s LOCATION '%s'"
          .formatted(
              name,
              columns,
              format.equals("text") ? "csv OPTIONS (nullValue '\\\\N')" : format,
              folder.resolve(name));
    }
  }

  List<Table> tables() {
    String million = "SELECT id, customer, amount, name FROM sales WHERE id < 1000000";
    List<Table> tables =
        new ArrayList<>(
            List.of(
                new Table("sales", SALES, "parquet", sales()),
                new Table("sales_orc", SALES, "orc", "SELECT * FROM sales"),
                new Table("sales_text", SALES, "text", "SELECT * FROM sales"),
                new Table("ten", SALES, "parquet", "SELECT * FROM sales WHERE id < 10"),
                new Table("million", FETCHED, "parquet", million),
                new Table("million_text", FETCHED, "text", million),
                new Table(
                    "customers",
                    "customer int, region string",
                    "parquet",
                    "SELECT n, concat('region ', n %% 25) FROM %s c".formatted(numbers(groups)))));
    for (TpcH table : tpcH) {
      tables.add(
          new Table(
              table.name(),
              table.columns(),
              "parquet",
              "SELECT * FROM " + table.name() + "_lines"));
    }
    return tables;
  }

  /** Fills the folders of tables that Skep has defined. */
  void write(Peer skep, Path folder) throws IOException, SQLException {
    for (TpcH table : tpcH) {
      Path lines = Files.createDirectory(folder.resolve(table.name() + "_lines"));
      Files.write(lines.resolve("rows"), table.lines());
      skep.run(
          "CREATE EXTERNAL TABLE %s_lines (%s) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '%s'"
              .formatted(table.name(), table.columns(), lines));
    }
    for (Table table : tables()) {
      skep.run("INSERT OVERWRITE TABLE " + table.name() + " " + table.query());
    }
  }

  /**
   * Of the names, one in twenty is NULL and one in ten is not ASCII; they have 6 to 29 characters.
   */
  private String sales() {
    return """
        SELECT id, pmod(a, %d), pmod(b, 1000000) / 100, 1 + pmod(a DIV 7, 50),
          if(pmod(b, 20) = 0, NULL,
            concat(if(pmod(a, 10) = 3, 'ähä', 'ha'), substr(md5(cast(id AS string)), 1, 3 + pmod(b, 23)), 'h')),
          concat('item', pmod(a, 997), ' lot', pmod(b, 89), if(pmod(a, 3) = 0, '', ' rush')),
          date_add(DATE '2020-01-01', pmod(b, 1461)), pmod(a, 1000000) / 100
        FROM (SELECT id, murmur_hash(id, %d) AS a, murmur_hash(id, -1 - %d) AS b
              FROM (SELECT cast(high.n AS bigint) * %d + low AS id
                    FROM %s high LATERAL VIEW posexplode(split(space(%d), ' ')) l AS low, blank) i) h
        """
        .formatted(groups, seed, seed, BLOCK, numbers(rows / BLOCK), BLOCK - 1);
  }

  private static String numbers(long count) {
    return "(SELECT posexplode(split(space(%d), ' ')) AS (n, blank))".formatted(count - 1);
  }
}
