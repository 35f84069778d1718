package dev.skep.engine.function;

import static dev.skep.engine.FakeStatement.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.FakeStatement;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import samples.Digest;
import samples.Gather;
import samples.Total;

/** Java aggregates of both kinds agree with DuckDB's own sum. */
class AggregatesTest {
  private static final String THREE_SUMS =
      "sum(%1$s) %2$s a, old(%1$s) %2$s b, generic(%1$s) %2$s c";

  private FakeStatement statement;

  @BeforeEach
  void define(@TempDir Path folder) {
    statement =
        new FakeStatement(folder)
            .define("old", Digest.class)
            .define("generic", Total.class)
            .define("gather", Gather.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "GROUP BY n % 3", "GROUP BY n % 40000", "GROUP BY n % 5, n % 7 WITH CUBE"})
  void inGroups(String grouping) {
    String parallel =
        "(SELECT n FROM %1$s UNION ALL SELECT n * 2 FROM %1$s) t".formatted(numbers(60_000));

    assertAgree(THREE_SUMS.formatted("n", "") + " FROM " + parallel + " " + grouping);
    assertAgree(
        THREE_SUMS.formatted("DISTINCT n % 100", "") + " FROM " + parallel + " " + grouping);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "PARTITION BY n % 3",
        "PARTITION BY n % 1000",
        "ORDER BY n",
        "PARTITION BY n % 2 ORDER BY n DIV 10",
        "ORDER BY n ROWS BETWEEN 40 PRECEDING AND 3 FOLLOWING",
        "ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"
      })
  void overWindows(String window) {
    assertAgree(THREE_SUMS.formatted("n", "OVER (" + window + ")") + " FROM " + numbers(4500));
  }

  @Test
  void distinctOverWindows() {
    assertAgree(
        THREE_SUMS.formatted("DISTINCT n % 50", "OVER (PARTITION BY n % 3)")
            + " FROM "
            + numbers(5000));
  }

  @Test
  void withoutPartialAggregation() {
    statement.set("hive.map.aggr", "false");

    assertAgree(THREE_SUMS.formatted("n", "") + " FROM " + numbers(5000) + " GROUP BY n % 7");
  }

  @Test
  void aFrameIsSeenInOrder() {
    assertThat(
            statement.query(
                "SELECT count(*) FROM (SELECT gather(n) OVER (ORDER BY n ROWS 700 PRECEDING) a FROM "
                    + numbers(3000)
                    + ") t WHERE concat_ws(',', cast(size(a) AS string), string(a[0]), string(a[size(a) - 1]))"
                    + " = concat_ws(',', cast(size(a) AS string), string(array_min(a)), string(array_max(a)))"))
        .containsExactly("3000");
  }

  @Test
  void sortedInputIsSeenInOrder() {
    assertThat(
            statement.query(
                "SELECT k, size(a), a[0], a[2999] FROM (SELECT n % 2 k, gather(n) a FROM (SELECT n FROM "
                    + numbers(6000)
                    + " SORT BY n DESC) s GROUP BY n % 2) t"))
        .containsExactlyInAnyOrder("0|3000|5998|0", "1|3000|5999|1");
  }

  @Test
  void noRowsGiveTheResultOfAnEmptyBuffer() {
    assertThat(
            statement.query(
                "SELECT old(n), generic(n), gather(n) FROM " + numbers(3) + " WHERE n < 0"))
        .containsExactly("0|NULL|[]");
  }

  private void assertAgree(String select) {
    List<String> rows =
        statement.query(
            "SELECT count(*) > 0, max(a <> b OR a <> c) FROM (SELECT " + select + ") t");

    assertThat(rows).containsExactly("1|0");
  }
}
