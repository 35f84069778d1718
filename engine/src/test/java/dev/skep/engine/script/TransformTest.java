package dev.skep.engine.script;

import static dev.skep.engine.FakeStatement.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.FakeStatement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransformTest {
  private static final String SERDE2 = "org.apache.hadoop.hive.serde2.";

  @TempDir Path scratch;
  private FakeStatement statement;

  @BeforeEach
  void open(@TempDir Path folder) {
    statement = new FakeStatement(folder);
  }

  @Test
  void manyRowsPassThroughWhole() {
    assertThat(
            statement.query(
                "SELECT count(*), sum(a), min(b = concat('é', a)) FROM (SELECT TRANSFORM(n, concat('é', n))"
                    + " USING 'cat' AS (a int, b string) FROM "
                    + numbers(200_000)
                    + ") t"))
        .containsExactly("200000|19999900000|1");
  }

  @Test
  void sortedRowsReachOneProcessInOrder() {
    assertThat(
            statement.query(
                "SELECT TRANSFORM(n) USING 'sh -c \"sort -c -n && echo sorted\"' AS a FROM (SELECT n FROM "
                    + numbers(200_000)
                    + " ORDER BY n) t"))
        .containsExactly("sorted");
  }

  @Test
  void distributedRowsReachAProcessForEachCoreInOrder() {
    assertThat(
            statement.query(
                "SELECT TRANSFORM(n) USING 'sh -c \"sort -c -n && echo sorted\"' AS a FROM (SELECT n FROM "
                    + numbers(120_000)
                    + " CLUSTER BY n) t"))
        .containsOnly("sorted")
        .hasSize(Runtime.getRuntime().availableProcessors());
  }

  @Test
  void rowFormatsApplyOnBothSides() {
    assertThat(
            statement.query(
                "SELECT TRANSFORM(1, array('a', 'b')) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
                    + " COLLECTION ITEMS TERMINATED BY ':' USING 'tr ,: /+' AS (n int, a array<string>)"
                    + " ROW FORMAT DELIMITED FIELDS TERMINATED BY '/' COLLECTION ITEMS TERMINATED BY '+'"))
        .containsExactly("1|[\"a\",\"b\"]");
    assertThat(
            statement.query(
                "SELECT TRANSFORM('7', 'a,b') ROW FORMAT SERDE '%1$s' USING 'cat' AS (n int, s string) ROW FORMAT SERDE '%1$s'"
                    .formatted(SERDE2 + "OpenCSVSerde")))
        .containsExactly("7|a,b");
  }

  @Test
  void recordClassesFrameTheRows() {
    assertThat(
            statement.query(
                "SELECT TRANSFORM('a') RECORDWRITER 'samples.Twice' USING 'cat' AS s RECORDREADER 'samples.Twice$Reader'"))
        .containsExactly("a!", "a!");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\\tb", "a\\nb", "a\\rb"})
  void aValueNeverShiftsColumnsOrRows(String value) {
    String sql =
        "SELECT count(*) FROM (SELECT TRANSFORM(if(n = 9000, '%s', 'x'), n) USING 'cat' AS a, b FROM %s) t"
            .formatted(value, numbers(10_000));

    assertThatThrownBy(() -> statement.query(sql))
        .hasMessageContaining("hive.transform.escape.input");
    assertThat(statement.set("hive.transform.escape.input", "true").query(sql))
        .containsExactly("10000");
  }

  @Test
  void settingsAreInTheEnvironment() {
    statement.set("sample.word", "bee");

    assertThat(statement.query("SELECT TRANSFORM(1) USING 'printenv sample_word' AS a"))
        .containsExactly("bee");
  }

  @Test
  void aScriptMayStopReadingEarly() {
    assertThat(
            statement.query("SELECT TRANSFORM(n) USING 'head -n 2' AS a FROM " + numbers(200_000)))
        .containsExactly("0", "1");
    assertThat(statement.warnings).singleElement().asString().contains("did not read all");
  }

  @Test
  void anEndlessScriptStopsAtTheLimit() {
    assertThat(statement.query("SELECT TRANSFORM(1) USING 'yes' AS a LIMIT 2"))
        .containsExactly("y", "y");
  }

  @Test
  void aProcessLeftBehindEndsWithTheStatement() {
    String pid =
        statement
            .query("SELECT TRANSFORM(1) USING 'sh -c \"sleep 600 & echo $!\"' AS pid")
            .getFirst();

    assertEnds(Long.parseLong(pid));
  }

  @Test
  void cancellingEndsAScriptThatHangs() throws Exception {
    Path pipe = scratch.resolve("pid");
    new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor();
    var running =
        CompletableFuture.supplyAsync(
            () ->
                statement.query(
                    "SELECT TRANSFORM(1) USING 'sh -c \"sleep 600 & echo $! > "
                        + pipe
                        + "; wait\"' AS a"));
    long pid = Long.parseLong(Files.readAllLines(pipe).getFirst());

    statement.cancel();

    assertThatThrownBy(running::join).hasMessageContaining("cancelled");
    assertEnds(pid);
  }

  @Test
  void aReaderMayNotRunScripts() {
    assertThatThrownBy(() -> statement.asReader().query("SELECT TRANSFORM(1) USING 'cat' AS a"))
        .hasMessageContaining("Permission denied");
  }

  /** A process that has ended has no command, even before it is reaped. */
  private static void assertEnds(long pid) {
    while (ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent()) {
      LockSupport.parkNanos(1_000_000);
    }
    assertThat(ProcessHandle.of(pid).flatMap(process -> process.info().command())).isEmpty();
  }
}
