package dev.skep.tests.builtin;

import static dev.skep.tests.builtin.AwkwardValues.APPROXIMATE;
import static dev.skep.tests.builtin.AwkwardValues.ARRAY;
import static dev.skep.tests.builtin.AwkwardValues.BOOLEAN;
import static dev.skep.tests.builtin.AwkwardValues.DECIMAL;
import static dev.skep.tests.builtin.AwkwardValues.EVERY;
import static dev.skep.tests.builtin.AwkwardValues.MAP;
import static dev.skep.tests.builtin.AwkwardValues.NUMBER;
import static dev.skep.tests.builtin.AwkwardValues.PRIMITIVE;
import static dev.skep.tests.builtin.AwkwardValues.STRUCT;
import static dev.skep.tests.builtin.AwkwardValues.TEXT;
import static dev.skep.tests.builtin.AwkwardValues.TIME;
import static dev.skep.tests.builtin.AwkwardValues.TIME_TEXT;
import static dev.skep.tests.builtin.AwkwardValues.WHOLE;
import static dev.skep.tests.builtin.AwkwardValues.all;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import dev.skep.tests.builtin.AwkwardValues.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds each built-in that DuckDB computes to the answers of Hive's own class. */
class NativeBuiltinsTest {
  /** In EXPLAIN, the outermost call of a select item. */
  private static final Pattern OUTERMOST = Pattern.compile("#\\d+ = [^\\[#]+\\[(native|java)]");

  private static final String COMPARISONS = "x = y; x <> y; x < y; x <= y; x > y; x >= y; x <=> y";

  private static Connection duckDb;
  private static Connection hive;

  @BeforeAll
  static void createTables() throws Exception {
    duckDb = SkepServer.shared().connectToNewDatabase();
    hive = SkepServer.shared().connect("hive");
    Sql.run(
        hive,
        "USE " + Sql.row(duckDb, "SELECT current_database()"),
        "SET skep.native.builtins=false");
    for (Connection each : List.of(duckDb, hive)) {
      Sql.run(each, "SET hive.strict.checks.type.safety=false");
    }
    AwkwardValues.create(hive);
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
    hive.close();
  }

  @Test
  void arithmeticAndComparisonOfNumbers() throws SQLException {
    check(pairs(NUMBER), "x + y; x - y; x * y; x / y; x % y; x = y; x < y");
    check(pairs(WHOLE), "x & y; x | y; x ^ y");
    check(singles(WHOLE), "~x; x % 7; x % 7Y; x % -1; pmod(x, 7); pmod(x, 31Y); x DIV 3; x / 4");
    check(singles(NUMBER), "-x; abs(x); x + 1; x * 0; x - x; x * 1.5; x / 0; x + 1 > 1; x * 2 = 2");
  }

  @Test
  void rounding() throws SQLException {
    check(singles(NUMBER), "floor(x); ceil(x); sqrt(x); round(x); round(x, 1); round(x, 12)");
  }

  @Test
  void comparisons() throws SQLException {
    check(twins(PRIMITIVE), COMPARISONS);
    check(pairs(TEXT), COMPARISONS);
    check(pairs(TIME), COMPARISONS);
    check(twins(all(List.of(ARRAY, STRUCT))), "x = y; x <> y; x <=> y");
    check(singles(NUMBER), "x IN (0, 1, -1); x IN (0.5, NULL); x BETWEEN -1 AND 0.5; x > 0; x = 0");
    check(singles(TEXT), "x IN ('a', 'ab ', NULL); x BETWEEN 'a' AND 'ab '; x = 'ab'; x > '日'");
    check(singles(TIME), "x IN (DATE '1970-01-01', DATE '2024-02-29'); x <= '2024-02-29'");
  }

  /** DuckDB hands a comparison with a constant to the reader, which may skip rows by statistics. */
  @Test
  void filters() throws SQLException {
    for (Source source : APPROXIMATE) {
      for (String test :
          List.of("v > 1e308", "v >= CAST('NaN' AS float)", "v = 0", "v <> 1", "NOT v < 0")) {
        String sql = "SELECT id FROM " + source.table() + " WHERE " + test + " ORDER BY id";
        assertThat(Sql.rows(duckDb, sql)).as(sql).isEqualTo(Sql.rows(hive, sql));
      }
    }
  }

  @Test
  void logicAndChoice() throws SQLException {
    check(
        twins(BOOLEAN),
        "x AND y; x OR y; NOT x; x IS TRUE; x IS NOT TRUE; x IS FALSE; x IS NOT FALSE");
    check(
        twins(EVERY),
        "x IS NULL; x IS NOT NULL; if(id % 2 = 0, x, y); coalesce(x, y); "
            + "CASE WHEN id % 3 = 0 THEN x WHEN y IS NOT NULL THEN y END");
    check(twins(PRIMITIVE), "nullif(x, y); greatest(x, y); least(x, y, x)");
  }

  @Test
  void casts() throws SQLException {
    check(
        singles(all(List.of(NUMBER, BOOLEAN))),
        castsTo("boolean tinyint smallint int bigint float double"));
    check(
        singles(all(List.of(WHOLE, DECIMAL))),
        castsTo(
            "decimal(1,0) decimal(2,2) decimal(9,1) decimal(18,0) decimal(20,5) decimal(38,37)"));
    check(
        singles(all(List.of(WHOLE, TEXT, TIME))), castsTo("string varchar(2) char(3) varchar(9)"));
    check(singles(TIME), castsTo("timestamp"));
  }

  @Test
  void text() throws SQLException {
    check(
        singles(TEXT),
        "length(x); character_length(x); octet_length(x); upper(x); lower(x); trim(x); ltrim(x); "
            + "rtrim(x); md5(x); substr(x, 0); substr(x, 2); substr(x, 2, 2); substr(x, 9, 1); "
            + "x LIKE 'a%'; x LIKE '%b'; x LIKE 'a_b'; x LIKE '_'; x LIKE ''; x LIKE '%'; "
            + "x LIKE '%ö%'; x LIKE 'ab '; x LIKE 'a%b%'; x LIKE '__'");
    check(
        singles(TEXT),
        "split(x, ' '); split(x, 'a'); split(x, 'll'); split(x, '\\\\%'); split(x, '\\t'); "
            + "replace(x, 'a', ''); replace(x, 'ö', 'oe'); replace(x, 'l', 'll'); "
            + "lpad(x, 1, '0'); lpad(x, 7, 'xy'); rpad(x, 2, ' '); rpad(x, 8, 'xyz')");
    check(
        pairs(TEXT),
        "concat(x, y); concat(x, '-', y); concat_ws('-', x, y); concat_ws(x, y, 'a', y)");
  }

  @Test
  void datesAndTimes() throws SQLException {
    check(
        singles(TIME),
        "year(x); quarter(x); month(x); day(x); to_date(x); "
            + "date_add(x, 1); date_sub(x, 400); year(date_sub(x, 400)); month(date_add(x, 999999)); "
            + "CAST(date_add(x, 1) AS string); CAST(date_sub(x, 1) AS timestamp)");
    check(pairs(TIME), "datediff(x, y)");
  }

  /** Shortcuts and reused results are in Java, so EXPLAIN does not show them. */
  @Test
  void shortcutsOnTimesAndTheirTexts() throws SQLException {
    List<Source> times = all(List.of(TIME, TIME_TEXT));
    String calls =
        "year(x); quarter(x); month(x); day(x); hour(x); minute(x); second(x); to_date(x); "
            + "CAST(x AS date); CAST(x AS timestamp); date_add(x, 1); date_sub(x, 400); "
            + "date_add(x, 2000000000); datediff(x, '2000-02-29'); unix_timestamp(x); "
            + "to_unix_timestamp(x, 'yyyy-MM-dd HH:mm:ss'); from_utc_timestamp(x, 'PST'); "
            + "from_utc_timestamp(x, 'Europe/Berlin'); to_utc_timestamp(x, 'Europe/Berlin'); "
            + "to_utc_timestamp(x, 'GMT+5'); hour(CAST(x AS timestamp)); add_months(x, 1)";
    for (String setting :
        List.of(
            "hive.local.time.zone=Europe/Berlin",
            "hive.datetime.formatter=SIMPLE",
            "hive.datetime.formatter=DATETIME",
            "hive.local.time.zone=LOCAL")) {
      Sql.run(duckDb, "SET " + setting);
      Sql.run(hive, "SET " + setting);
      checkAnswers(singles(times), List.of(calls.split("; ")));
    }
    checkAnswers(pairs(times), List.of("datediff(x, y)", "year(x)", "last_day(y)"));
  }

  @Test
  void collections() throws SQLException {
    check(twins(EVERY), "array(x, y); struct(x, y); named_struct('a', x, 'b', 1)");
    check(singles(ARRAY), "x[0]; x[1]; x[5]");
    check(singles(MAP), "x['a']; x['b']; x['']; x['none']");
    check(singles(all(List.of(ARRAY, MAP))), "size(x)");
  }

  @Test
  void aggregates() throws SQLException {
    check(groups(EVERY), "count(*); count(x)");
    check(groups(PRIMITIVE), "min(x); max(x); count(DISTINCT x); count(DISTINCT x, id)");
    check(groups(NUMBER), "sum(x); sum(DISTINCT x); avg(x)");
    check(
        singles(NUMBER),
        "sum(x) OVER (ORDER BY id ROWS 1 PRECEDING); count(x) OVER (ORDER BY id); max(x) OVER (ORDER BY id)");
  }

  private static String castsTo(String types) {
    return "CAST(x AS " + types.replace(" ", "); CAST(x AS ") + ")";
  }

  private static String select(String rows) {
    return "SELECT id, ITEMS FROM " + rows + " t";
  }

  private static String crossed(Source left, Source right) {
    return "(SELECT a.id * 100 + b.id AS id, a.v AS x, b.v AS y FROM %s a, %s b)"
        .formatted(left.from(), right.from());
  }

  private static List<String> singles(List<Source> sources) {
    return sources.stream()
        .map(each -> select("(SELECT id, v AS x FROM " + each.from() + " a)"))
        .toList();
  }

  private static List<String> twins(List<Source> sources) {
    return sources.stream().map(each -> select(crossed(each, each))).toList();
  }

  private static List<String> pairs(List<Source> sources) {
    return sources.stream()
        .flatMap(left -> sources.stream().map(right -> select(crossed(left, right))))
        .toList();
  }

  /** Every group of two values, whose sum does not depend on their order. */
  private static List<String> groups(List<Source> sources) {
    return sources.stream()
        .map(
            each ->
                select(
                        "(SELECT id, v AS x FROM %s p LATERAL VIEW explode(array(x, y)) l AS v)"
                            .formatted(crossed(each, each)))
                    + " GROUP BY id")
        .toList();
  }

  /** Runs the calls in each query both ways. Each call must be native in at least one of them. */
  private static void check(List<String> queries, String calls) throws SQLException {
    List<String> items = List.of(calls.split("; "));
    Set<String> neverNative = new HashSet<>(items);
    for (String query : queries) {
      for (String item : List.copyOf(neverNative)) {
        if (isNative(query.replace("ITEMS", item))) {
          neverNative.remove(item);
        }
      }
    }
    checkAnswers(queries, items);
    assertThat(neverNative).as("calls that were never native").isEmpty();
  }

  private static void checkAnswers(List<String> queries, List<String> items) {
    List<String> differences = new ArrayList<>();
    for (String query : queries) {
      String together = query.replace("ITEMS", String.join(", ", items));
      List<String> expected = answer(hive, together);
      if (expected.size() == 1 || !expected.equals(answer(duckDb, together))) {
        items.forEach(item -> compare(query.replace("ITEMS", item), differences));
      }
    }
    assertThat(String.join("\n", differences)).isEmpty();
  }

  private static boolean isNative(String sql) throws SQLException {
    Matcher call = OUTERMOST.matcher(String.join("\n", Sql.rows(duckDb, "EXPLAIN " + sql)));
    return call.find() && call.group(1).equals("native");
  }

  private static void compare(String sql, List<String> differences) {
    List<String> expected = answer(hive, sql);
    List<String> actual = answer(duckDb, sql);
    boolean refused = expected.getFirst().startsWith("Error while compiling");
    if (!refused && (!expected.equals(actual) || expected.size() == 1)) {
      differences.add(
          "%s\n  Hive's class: %.200s\n  DuckDB: %.200s"
              .formatted(sql, without(expected, actual), without(actual, expected)));
    }
  }

  private static List<String> without(List<String> rows, List<String> others) {
    return rows.stream().filter(row -> rows.size() == 1 || !others.contains(row)).toList();
  }

  /** The rows, of which there are always several, or else the error. */
  private static List<String> answer(Connection connection, String sql) {
    try {
      // Which of two equal zeros is the least depends on the order of the rows.
      String zero = sql.contains("GROUP BY") || sql.contains("OVER") ? " 0.0" : " -0.0";
      return Sql.rows(connection, sql).stream()
          .map(row -> row.replaceAll(" -0\\.0\\b", zero))
          .sorted()
          .toList();
    } catch (SQLException e) {
      return List.of(e.getMessage());
    }
  }
}
