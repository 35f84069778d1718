package dev.skep.server.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (1)",
        "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a",
        "FROM t /* x */ insert OVERWRITE DIRECTORY '/x' SELECT *",
        "FROM t ${rest}",
        "DROP TABLE t",
        "CREATE TEMPORARY TABLE t (n int)",
        "CREATE FUNCTION f AS 'F'",
        "SET system:a=b",
        "dfs -rm /x",
        "!rm x",
        "EXPLAIN ANALYZE SELECT 1",
        "MSCK REPAIR TABLE t"
      })
  void whatMayWriteIsNotRun(String sql) {
    assertThat(ScriptStatement.of(sql).kind()).isEqualTo(ScriptStatement.Kind.OTHER);
  }

  @Test
  void queriesAndSetupAreRun() {
    assertThat(ScriptStatement.of("SELECT 'insert', `update` FROM t -- delete").kind())
        .isEqualTo(ScriptStatement.Kind.QUERY);
    assertThat(ScriptStatement.of("create temporary function f AS 'F'").kind())
        .isEqualTo(ScriptStatement.Kind.SETUP);
    assertThat(
            ScriptStatement.of(
                    "SELECT rank() OVER (ORDER BY z) FROM t ORDER BY t.`a` DESC NULLS LAST, f(b, c), 2 LIMIT 1")
                .orderKeys())
        .containsExactly("a", "", "2");
  }

  @Test
  void noiseAndAnUnaskedOrderDoNotCount() {
    assertThat(
            compare(
                    "SELECT",
                    "a 0.30000000000000004;b [1.0,2.5E10]",
                    "b [1.0,2.5000000000001E10];a 0.3")
                .agree())
        .isTrue();
    assertThat(compare("SELECT", "a 0.3", "a 0.3001").agree()).isFalse();
    assertThat(compare("SELECT", "1.0 1.0", "1.00000000000001 1.0").agree()).isFalse();
    assertThat(compare("SELECT", "a [\"1.0\"]", "a [\"1.00\"]").agree()).isFalse();
  }

  @Test
  void repeatsCountAndTheFirstDifferencesAreShown() {
    assertThat(compare("SELECT", "a 1.0;a 1.0;b 2.0", "a 1.0;b 2.0;c 3.0").remarks())
        .endsWith("old server: a | 1.0", "Skep:       c | 3.0");
  }

  @Test
  void onlyTheKeysOfOrderByMustBeInOrder() {
    String sql = "SELECT * FROM t ORDER BY k";
    assertThat(compare(sql, "a 1.0;a 2.0;b 3.0", "a 2.0;a 1.0;b 3.0"))
        .isEqualTo(new Comparison(true, List.of()));
    assertThat(compare(sql, "a 1.0;b 3.0", "b 3.0;a 1.0").agree()).isFalse();
  }

  private static Comparison compare(String sql, String old, String skep) {
    return Comparison.of(ScriptStatement.of(sql), result(old), result(skep));
  }

  /** The second column is a floating-point one. */
  private static Result result(String rows) {
    return new Result(
        List.of("k", "v"),
        BitSet.valueOf(new long[] {2}),
        Stream.of(rows.split(";")).map(row -> List.of(row.split(" "))).toList(),
        Duration.ZERO);
  }
}
