package dev.skep.tests.builtin;

import static java.util.stream.Collectors.joining;

import dev.skep.tests.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** For each type, a table (id, v) of its edge cases and a few seeded random values. */
final class AwkwardValues {
  /** The table holds the stored type; {@code read} makes the wanted one from it. */
  record Source(String type, String stored, String read, List<String> values) {
    String table() {
      return "of_" + type.replaceAll("\\W", "_");
    }

    String from() {
      return "(SELECT id, " + read + " AS v FROM " + table() + ")";
    }
  }

  private static final List<String> WORDS =
      List.of(
          "",
          " ",
          "a",
          "A",
          "ab",
          "ab ",
          " ab",
          "a\\tb\\t",
          "a\\nb",
          "Hello World",
          "größer",
          "İß",
          "日本語",
          "a😀b",
          "\uffff",
          "e\u0301",
          "\u00a0a\u3000",
          "a\\0b",
          "100%_",
          "12");
  private static final List<String> FRACTIONS =
      List.of(
          "0",
          "-0.0",
          "1",
          "-1",
          "0.1",
          "0.5",
          "-0.5",
          "2.5",
          "-128.9",
          "32767.5",
          "2147483648",
          "-9.223372036854775808E18",
          "NaN",
          "Infinity",
          "-Infinity");
  private static final List<String> DAYS =
      List.of(
          "0001-01-01",
          "1582-10-04",
          "1582-10-10",
          "1969-12-31",
          "1970-01-01",
          "2024-02-29",
          "9999-12-31");
  private static final List<String> MOMENTS =
      DAYS.stream()
          .flatMap(day -> Stream.of(day + " 00:00:00", day + " 23:59:59.999999999"))
          .toList();

  static final List<Source> WHOLE =
      List.of(whole("tinyint", 8), whole("smallint", 16), whole("int", 32), whole("bigint", 64));
  static final List<Source> APPROXIMATE =
      List.of(
          cast("float", with(FRACTIONS, "3.4028235E38", "1.4E-45"), r -> r.nextFloat(-9, 9)),
          cast(
              "double",
              with(FRACTIONS, "1.7976931348623157E308", "4.9E-324"),
              r -> r.nextDouble(-9, 9)));
  static final List<Source> DECIMAL =
      List.of(
          decimal(2, 2),
          decimal(7, 2),
          decimal(15, 4),
          decimal(18, 6),
          decimal(19, 0),
          decimal(37, 10),
          decimal(38, 0),
          decimal(38, 10),
          decimal(38, 38));
  static final List<Source> TEXT =
      Stream.of("string", "varchar(5)", "char(5)")
          .map(type -> cast(type, WORDS, r -> Character.toString(r.nextInt(0x60, 0x2000)) + "b"))
          .toList();
  static final List<Source> TIME =
      List.of(
          cast("date", DAYS, AwkwardValues::day),
          cast("timestamp", MOMENTS, r -> day(r) + " 12:34:56." + r.nextInt(1_000_000_000)));
  static final List<Source> TIME_TEXT =
      List.of(
          derived(
              "spelled",
              "string",
              "v",
              "'1901-01-01'",
              "'1900-12-31 23:59:59'",
              "'1916-04-30 23:30:00'",
              "'1969-12-31 23:59:59.5'",
              "'1970-01-01 00:00:00'",
              "'2024-02-29'",
              "'2023-02-29'",
              "'2024-04-31 00:00:00'",
              "'2024-03-31 01:59:59'",
              "'2024-03-31 02:30:00'",
              "'2024-10-27 02:30:00'",
              "'2024-10-27 00:59:59.999999999'",
              "'2024-07-01 24:00:00'",
              "'2024-07-01 12:00:60'",
              "'2024-07-01 12:00:00.'",
              "'2024-07-01 12:00:00.0000000001'",
              "'2024-07-01T12:00:00'",
              "'2024-07-01 12:00:00 UTC'",
              "'2024-7-1'",
              "'2024-07-01 '",
              "'2100-07-01 12:34:56'",
              "'9998-12-31 23:59:59'",
              "'9999-12-31 23:59:59'",
              "'12:34:56'",
              "''"));
  static final List<Source> BOOLEAN =
      List.of(new Source("boolean", "boolean", "v", List.of("true", "false", "NULL")));
  static final List<Source> OTHER =
      List.of(
          derived("binary", "string", "unhex(v)", "''", "'00'", "'61'", "'6100'", "'7F'", "'FF80'"),
          derived("months", "int", "INTERVAL (v) MONTH", "0", "-13", "12"),
          derived("seconds", "int", "INTERVAL (v) SECOND", "0", "-90000", "1"),
          derived(
              "instant",
              "string",
              "CAST(v AS timestamp with local time zone)",
              "'1969-12-31 23:00:00 UTC'",
              "'1970-01-01 00:00:00 +01:00'",
              "'2024-02-29 01:02:03.5 UTC'"));
  static final List<Source> ARRAY =
      List.of(
          derived("words", "string", "split(v, ',')", "''", "'a'", "'a,b'", "'b,é,'"),
          derived("numbers", "int", "array(1, nullif(v, 2))", "1", "2", "3"));
  static final List<Source> STRUCT =
      List.of(
          derived("pair", "int", "if(v IS NULL, NULL, struct(nullif(v, 2), 'a'))", "1", "2", "3"));
  static final List<Source> MAP =
      List.of(derived("entries", "string", "str_to_map(v)", "''", "'a:1'", "'a:1,b,a:2'"));

  static final List<Source> NUMBER = all(List.of(WHOLE, APPROXIMATE, DECIMAL));
  static final List<Source> PRIMITIVE = all(List.of(NUMBER, TEXT, TIME, BOOLEAN, OTHER));
  static final List<Source> EVERY = all(List.of(PRIMITIVE, ARRAY, STRUCT, MAP));

  private AwkwardValues() {}

  static void create(Connection connection) throws SQLException {
    for (Source source : all(List.of(EVERY, TIME_TEXT))) {
      Sql.run(
          connection,
          "CREATE TABLE " + source.table() + " (id int, v " + source.stored() + ")",
          IntStream.range(0, source.values().size())
              .mapToObj(
                  id ->
                      "(%d, CAST(%s AS %s))"
                          .formatted(id, source.values().get(id), source.stored()))
              .collect(joining(", ", "INSERT INTO " + source.table() + " VALUES ", "")));
    }
  }

  static List<Source> all(List<List<Source>> groups) {
    return groups.stream().flatMap(List::stream).toList();
  }

  private static Source whole(String type, int bits) {
    long least = -1L << (bits - 1);
    return cast(
        type,
        Stream.of(0, 1, -1, 2, 7, -100, least, least + 1, ~least).map(String::valueOf).toList(),
        random -> random.nextLong() >> (Long.SIZE - bits));
  }

  private static Source decimal(int precision, int scale) {
    BigInteger largest = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
    List<String> edges =
        Stream.of(
                largest,
                largest.negate(),
                largest.shiftRight(1),
                BigInteger.ONE,
                BigInteger.valueOf(-5))
            .map(digits -> new BigDecimal(digits, scale).toPlainString())
            .toList();
    return cast(
        "decimal(" + precision + "," + scale + ")",
        with(edges, "0", "-1", "0.5", "-2.5", "0.45"),
        random -> new BigDecimal(new BigInteger(128, random).mod(largest), scale).toPlainString());
  }

  private static LocalDate day(Random random) {
    return LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000));
  }

  private static Source cast(String type, List<String> edges, Function<Random, Object> draw) {
    Random random = new Random(type.hashCode());
    List<String> values = new ArrayList<>(List.of("NULL"));
    Stream.concat(edges.stream(), Stream.generate(() -> draw.apply(random)).limit(3))
        .forEach(value -> values.add("'" + value + "'"));
    return new Source(type, type, "v", values);
  }

  private static Source derived(String name, String stored, String read, String... values) {
    return new Source(name, stored, read, with(List.of(values), "NULL"));
  }

  private static List<String> with(List<String> values, String... more) {
    return Stream.concat(values.stream(), Stream.of(more)).toList();
  }
}
