package dev.skep.bench.speed;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the table.
 *
 * @param target how many times faster than the faster peer Skep should be
 * @param statements timed together; a {@code #} in a small query becomes a new number each time
 * @param bare the same scan in DuckDB's SQL without the function, or null if no limit is measured
 */
record Workload(
    String name, Kind kind, double target, List<String> statements, @Nullable Bare bare) {
  /** How it is timed. */
  enum Kind {
    /** The median of a few runs, using every core. */
    SCAN,
    /** The median of a few runs, to one client. */
    FETCH,
    /** The median of many runs. */
    SMALL,
    /** The median of many connections that each set up a function and call it. */
    CONNECT,
    /** The median of many connections that do nothing. */
    OPEN,
    /** The time per answer while many connections ask. */
    CROWD;

    boolean isOneConnection() {
      return this == SCAN || this == FETCH || this == SMALL;
    }
  }

  /** The two parts of a scan's limit. */
  record Bare(String duckSql, String function) {}

  static final List<String> FUNCTIONS =
      List.of("Score", "Strip", "Half", "Words", "Mean", "Squares", "Tax", "Longest");
  static final String COPY = "sales_copy";

  private static final String NUMERIC = "SELECT sum(score(amount, quantity)) FROM ";
  private static final String STRING = "SELECT sum(length(strip(name, 'ha'))) FROM ";
  private static final String GROUPED =
      "SELECT count(*), sum(m) FROM (SELECT customer, %s(amount) AS m FROM sales GROUP BY customer) g";
  private static final String LITERAL = "SELECT strip('hadoop#', 'ha')";

  static final Workload SMALL_GROUPS =
      new Workload(
          "UDAF over ten rows",
          Kind.SMALL,
          10,
          "SELECT customer, mean_of(amount) FROM ten GROUP BY customer",
          null);

  static final List<Workload> ALL =
      List.of(
          new Workload(
              "Numeric UDF",
              Kind.SCAN,
              4,
              NUMERIC + "sales",
              new Bare("SELECT sum(amount + quantity) FROM sales", "score")),
          new Workload(
              "String UDF",
              Kind.SCAN,
              2.5,
              STRING + "sales",
              new Bare("SELECT sum(length(name)) FROM sales", "strip")),
          new Workload(
              "GenericUDF",
              Kind.SCAN,
              2.5,
              "SELECT sum(length(half(name))) FROM sales",
              new Bare("SELECT sum(length(name)) FROM sales", "half")),
          scan("UDF on decimals", 2.5, "SELECT sum(cast(tax(price) AS double)) FROM sales"),
          scan("GenericUDF on arrays", 2.5, "SELECT sum(longest(split(note, ' '))) FROM sales"),
          scan(
              "UDTF under LATERAL VIEW",
              2.5,
              "SELECT count(*), sum(length(word)), sum(quantity) FROM sales LATERAL VIEW words(note) w AS word"),
          scan(
              "TRANSFORM through cat",
              2.5,
              "SELECT count(*), sum(length(n)) FROM (SELECT TRANSFORM(id, note) USING 'cat' AS i, n FROM sales) t"),
          new Workload(
              "Old-style UDAF",
              Kind.SCAN,
              5,
              GROUPED.formatted("mean_of"),
              new Bare(GROUPED.formatted("avg"), "mean")),
          scan("Generic UDAF", 5, GROUPED.formatted("squares")),
          scan(
              "Join and built-ins",
              4,
              """
              SELECT upper(c.region), month(s.sold), count(*), avg(s.amount)
              FROM sales s JOIN customers c ON s.customer = c.customer
              WHERE s.note LIKE '%rush' GROUP BY upper(c.region), month(s.sold)"""),
          scan("Numeric UDF over ORC", 2.5, NUMERIC + "sales_orc"),
          scan("String UDF over ORC", 2.5, STRING + "sales_orc"),
          scan("Numeric UDF over text", 2.5, NUMERIC + "sales_text"),
          scan("String UDF over text", 2.5, STRING + "sales_text"),
          scan(
              "CREATE TABLE AS",
              2.5,
              "CREATE TABLE "
                  + COPY
                  + " STORED AS PARQUET AS SELECT id, customer, amount, strip(name, 'ha') AS name FROM sales"),
          new Workload("SELECT f('new literal')", Kind.SMALL, 8, LITERAL, null),
          SMALL_GROUPS,
          new Workload("Connect and close", Kind.OPEN, 3, LITERAL, null),
          new Workload("Connect, add, create, call, close", Kind.CONNECT, 3, LITERAL, null),
          new Workload(
              "Fetch a million rows of text", Kind.FETCH, 2, "SELECT * FROM million_text", null),
          new Workload(
              "Fetch a million rows of Parquet", Kind.FETCH, 10, "SELECT * FROM million", null),
          new Workload("Small queries from 32 connections", Kind.CROWD, 8, LITERAL, null));

  Workload(String name, Kind kind, double target, String sql, @Nullable Bare bare) {
    this(name, kind, target, List.of(sql), bare);
  }

  static Workload numericScan(String table) {
    return scan("Numeric UDF", 4, NUMERIC + table);
  }

  static Workload stringScan(String table) {
    return scan("String UDF", 2.5, STRING + table);
  }

  /** The 22 queries, from the folder {@code tpch} of a jar. */
  static Workload tpcH(Path jar) throws IOException {
    List<String> queries = new ArrayList<>();
    try (FileSystem files = FileSystems.newFileSystem(jar);
        Stream<Path> all = Files.list(files.getPath("tpch"))) {
      for (Path file : all.sorted().toList()) {
        // Hive wants a digit before the point.
        queries.add(
            Files.readString(file).replaceAll("--.*", "").replaceAll(" \\.(?=\\d)", " 0.").strip());
      }
    }
    return new Workload("TPC-H", Kind.SCAN, 2.5, queries, null);
  }

  static Workload scan(String name, double target, String sql) {
    return new Workload(name, Kind.SCAN, target, sql, null);
  }

  /** The statement that names one of {@link #FUNCTIONS}. Spark has a {@code mean} of its own. */
  static String createFunction(String className) {
    String name = className.equals("Mean") ? "mean_of" : className.toLowerCase(Locale.ROOT);
    return "CREATE TEMPORARY FUNCTION " + name + " AS 'Work$" + className + "'";
  }

  List<String> sql(long run) {
    // Only the small queries have a number; TPC-H has brands like Brand#12.
    return kind == Kind.SCAN
        ? statements
        : List.of(statements.getFirst().replace("#", String.valueOf(run)));
  }
}
