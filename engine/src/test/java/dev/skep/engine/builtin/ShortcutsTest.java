package dev.skep.engine.builtin;

import static dev.skep.engine.FakeStatement.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.FakeStatement;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the quick ways to a built-in's result to Hive's class, on usual values and damaged ones.
 */
class ShortcutsTest {
  private static final int ROWS = 2000;

  @TempDir Path folder;

  @Test
  void json() {
    assertSame(
        "sample('json', n)",
        each(
            "get_json_object(x, '$%s')",
            ".a",
            ".b",
            ".a.b",
            ".a[0]",
            ".b[1].a",
            ".a[0][1]",
            "[1]",
            "[0].a",
            ".c-d",
            ".a[*]",
            ""));
    assertSame(
        "SELECT n, x, j.* FROM "
            + rows("sample('json', n)")
            + " LATERAL VIEW json_tuple(x, 'a', 'b', 'a', 'z', '') j",
        List.of());
  }

  @Test
  void urls() {
    assertSame(
        "sample('url', n)",
        each(
                "parse_url(x, '%s')",
                "HOST", "PATH", "QUERY", "REF", "PROTOCOL", "FILE", "AUTHORITY", "USERINFO", "host")
            + ", "
            + each("parse_url(x, 'QUERY', '%s')", "a", "ab", "a.", ""));
  }

  @Test
  void regularExpressionsAndHashes() {
    assertSame(
        "sample('url', n)",
        """
        x RLIKE 'a=.$', x RLIKE '', regexp_extract(x, '//(\\\\w+)'), regexp_extract(x, '(a)=|(b)=', 2), regexp_extract(x, 'é*', 0),
        regexp_replace(x, '([a-c]+)', '<$1>'), regexp_replace(x, 'x*', '-'), regexp_replace(x, 'never', '$'),
        md5(reverse(x)), sha1(x), sha2(x, 224), sha2(x, 256), sha2(x, 512), sha2(x, 0), sha2(x, 7)""");
  }

  @ParameterizedTest
  @CsvSource({
    "UTC, DATETIME, SMART",
    "Europe/Berlin, DATETIME, LENIENT",
    "America/Sao_Paulo, SIMPLE, SMART",
    "GMT+05:30, DATETIME, STRICT"
  })
  void timePatterns(String zone, String formatter, String style) {
    String[] settings = {
      "hive.local.time.zone",
      zone,
      "hive.datetime.formatter",
      formatter,
      "hive.datetime.formatter.resolver.style",
      style
    };
    List<String> items =
        new ArrayList<>(
            List.of(
                "from_unixtime(x)", "from_unixtime(int(x))", "unix_timestamp(from_unixtime(x))"));
    for (String pattern :
        List.of(
            "yyyy-MM-dd HH:mm:ss",
            "yyyyMMdd",
            "yyyyMMddHH",
            "dd/MM/yyyy HH:mm",
            "yyyy-MM-dd'T'HH:mm:ss",
            "yyyy-MM",
            "yyyy MMM dd")) {
      items.add(
          "from_unixtime(x, P), date_format(sample('yyyy-MM-dd HH:mm:ss', n), P), unix_timestamp(sample(P, n), P)"
              .replace("P", '"' + pattern + '"'));
    }
    assertSame(
        "SELECT n, %s FROM %s WHERE n < 600"
            .formatted(String.join(", ", items), rows("n * 7654321L - 100000000")),
        List.of(settings));
  }

  @ParameterizedTest
  @CsvSource({
    "12, 2, 10, 0",
    "18, 2, 18, 2",
    "5, 5, 3, 1",
    "38, 10, 38, 10",
    "18, 0, 4, 4",
    "38, 0, 1, 0"
  })
  void decimalDivisionAndAverage(int precision, int scale, int divisorPrecision, int divisorScale) {
    String value = "CAST(sample('number', n) AS decimal(%d,%d))".formatted(precision, scale);
    assertSame(
        value,
        "x / CAST(sample('number', -n) AS decimal(%d,%d)), x / 8, round(x / 8, 2), CAST(x / 8 AS decimal(9,1))"
            .formatted(divisorPrecision, divisorScale));
    assertSame("SELECT avg(x) FROM " + rows(value) + " GROUP BY floor(sqrt(n * 4))", List.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "date_add('1965-01-01', n * 11)",
        "CAST(from_unixtime(n * 1234567L - 100000000) AS timestamp)",
        "sample('yyyy-MM-dd', n)"
      })
  void calendar(String value) {
    assertSame(
        value,
        "string(x), weekofyear(x),  dayofweek(x), last_day(x), add_months(x, 1), add_months(x, -11), add_months(x, -9000), add_months(x, 96000), "
            + each("trunc(x, '%s')", "MM", "Q", "YEAR", "mm"));
  }

  @Test
  void roundingOfDoubles() {
    assertSame(
        "double(sample('number', n))",
        "round(x), round(x, 1), round(x, 2), round(x, 7), round(x, 18), round(x, -1)");
  }

  @Test
  void collectedValuesAndPercentiles() {
    assertSame(
        """
        SELECT collect_list(x), collect_set(x), collect_set(substr(x, 9, 2)), collect_set(length(x)), collect_list(n * -99999999999),
          collect_set(if(n < 0, x, NULL)), percentile_approx(n * n, 0.3, 5), percentile_approx(length(x), array(0.1, 0.9))
        FROM %s GROUP BY length(bin(n))"""
            .formatted(rows("sample('url', n)")),
        List.of());
    assertSame(
        "SELECT n, collect_set(x) OVER (ORDER BY n), collect_list(x) OVER (ORDER BY n ROWS 2 PRECEDING) FROM "
            + rows("n * n % 41")
            + " WHERE n < 99",
        List.of());
  }

  private static String each(String call, String... arguments) {
    return String.join(
        ", ", List.of(arguments).stream().map(argument -> call.replace("%s", argument)).toList());
  }

  private static String rows(String value) {
    return "(SELECT n, %s AS x FROM %s) t".formatted(value, numbers(ROWS));
  }

  private void assertSame(String value, String items) {
    assertSame("SELECT n, x, " + items + " FROM " + rows(value), List.of());
  }

  private void assertSame(String sql, List<String> settings) {
    List<String> expected = answer(sql, settings, false);
    List<String> actual = answer(sql, settings, true);
    assertThat(actual).hasSizeGreaterThan(10).hasSameSizeAs(expected);
    for (int row = 0; row < actual.size(); row++) {
      assertThat(actual.get(row)).isEqualTo(expected.get(row));
    }
  }

  private List<String> answer(String sql, List<String> settings, boolean quick) {
    FakeStatement statement =
        new FakeStatement(folder)
            .define("sample", Sample.class)
            .set(Renderings.SETTING, String.valueOf(quick));
    for (int i = 0; i < settings.size(); i += 2) {
      statement.set(settings.get(i), settings.get(i + 1));
    }
    return statement.query(sql).stream().sorted().toList();
  }

  /** A seeded text of some kind, or of a time pattern. A third of them are damaged. */
  @SuppressWarnings("deprecation")
  public static final class Sample extends UDF {
    private static final String DAMAGE = "\"\\{}[],:.-+01e u\t\0é#?/@&=%";

    public String evaluate(String kind, int seed) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      StringBuilder text =
          new StringBuilder(
              switch (kind) {
                case "json" -> json(random, 0);
                case "url" -> url(random);
                case "number" ->
                    BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(8))
                        .toPlainString();
                default ->
                    LocalDateTime.of(
                            random.nextInt(1965, 2045), random.nextBoolean() ? 3 : 10, 31, 0, 0)
                        .minusDays(random.nextInt(20))
                        .plusSeconds(random.nextInt(15_000))
                        .format(DateTimeFormatter.ofPattern(kind));
              });
      if (random.nextInt(3) == 0 && !kind.equals("number")) {
        int at = random.nextInt(text.length() + 1);
        text.replace(
            at,
            at + random.nextInt(2),
            random.nextInt(4) == 0
                ? ""
                : String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length()))));
      }
      return text.toString();
    }

    private static String json(Random random, int depth) {
      if (depth > 2 || (depth > 0 && random.nextBoolean())) {
        return pick(
            random,
            "null",
            "true",
            "false",
            "0",
            "-0",
            "-12",
            "1.50",
            "-0.0",
            "1E3",
            "2e-400",
            "1e999",
            "123456789012345678901234",
            "\"\"",
            "\"text\"",
            "\"größer €\"",
            "\"a\\\"b\\\\\"",
            "\"\\u00e9\\q\"",
            "\"\t}\"");
      }
      boolean object = random.nextInt(3) > 0;
      StringJoiner members =
          new StringJoiner(pick(random, ",", " ,\r\n\t"), object ? "{" : "[", object ? "}" : "]");
      for (int i = random.nextInt(5); i > 0; i--) {
        String name =
            random.nextInt(40) == 0 ? "\\u0061" : pick(random, "a", "a", "b", "b", "c-d", "");
        members.add(
            (object ? '"' + name + pick(random, "\":", "\" : ") : "") + json(random, depth + 1));
      }
      return members.toString();
    }

    private static String url(Random random) {
      return pick(random, "http://", "https://", "https://", "https://", "HTTP://", "ftp://", "")
          + pick(random, "example.com", "A_b-1.org", "10.0.0.1", "..", "me@host", "[::1]", "")
          + pick(random, "", "", "", ":80", ":", ":99999", ":99999999999")
          + pick(random, "", "/", "/a/../b c", "//é/.")
          + pick(random, "", "?", "?a=1&ab=é", "?b=2&a=&a=3", "?ba=1&&ab=x?y/z=")
          + pick(random, "", "", "#", "#top?a=5#");
    }

    private static String pick(Random random, String... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }
}
