package dev.skep.engine.stage;

import static dev.skep.engine.FakeStatement.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.FakeStatement;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import samples.Count;
import samples.Sequence;

class StagesTest {
  private FakeStatement statement;

  @BeforeEach
  void define(@TempDir Path folder) {
    statement =
        new FakeStatement(folder)
            .define("upto", Count.class)
            .define("row_total", Count.Rows.class)
            .define("seq", Sequence.class);
  }

  @Test
  void aStatefulFunctionSeesEveryRowInOrder() {
    assertThat(
            statement.query(
                "SELECT count(*), count(s) FROM (SELECT n, if(n % 2 = 0, seq(), NULL) s FROM "
                    + numbers(150_000)
                    + ") t WHERE s IS NULL OR s = n"))
        .containsExactly("150000|75000");
  }

  @Test
  void endlessOutputStopsAtTheLimit() {
    assertThat(statement.query("SELECT upto(9000000000000000000) LIMIT 3"))
        .containsExactly("0", "1", "2");
  }

  @Test
  void keptColumnsOfAnyTypeFollowTheirRows() {
    assertThat(
            statement.query(
                "SELECT count(*), count(i), min(s.a[0] = concat('a long enough text ', n)) FROM"
                    + " (SELECT n, named_struct('a', array(concat('a long enough text ', n))) s FROM "
                    + numbers(120_000)
                    + ") t LATERAL VIEW OUTER upto(n % 4) u AS i"))
        .containsExactly("210000|180000|1");
  }

  @Test
  void aLongUnionKeepsItsRowsAndTheirOrder() {
    List<String> numbers = IntStream.range(0, 200).mapToObj(Integer::toString).toList();
    String union = "SELECT " + String.join(" AS n UNION ALL SELECT ", numbers);
    assertThat(statement.query(union)).isEqualTo(numbers);
    assertThat(statement.query("SELECT count(*) FROM (" + union + ") u")).containsExactly("200");
  }

  @Test
  void aFailureInOneLaneNamesItsFunction() {
    assertThatThrownBy(
            () ->
                statement.query(
                    "SELECT upto(if(n = 4000, -1, 1)) FROM (SELECT n FROM "
                        + numbers(120_000)
                        + " CLUSTER BY n) t"))
        .hasMessageContainingAll("Function upto (samples.Count)", "cannot count to -1");
  }

  @Test
  void stagesNest() {
    assertThat(
            statement.query(
                "SELECT count(*) FROM (SELECT upto(200) AS a) t LATERAL VIEW upto(a) u AS b"
                    + " LATERAL VIEW upto(b) v AS c"))
        .containsExactly("1313400");
  }

  @Test
  void oneInstanceForwardsOnClosingHoweverManyRowsThereAre() {
    assertThat(statement.query("SELECT row_total(n) FROM " + numbers(150_000)))
        .containsExactly("150000");
    assertThat(statement.query("SELECT row_total(n) FROM " + numbers(3) + " WHERE n < 0"))
        .containsExactly("0");
  }

  @Test
  void aFailureInAnInnerStageNamesItsFunction() {
    assertThatThrownBy(
            () ->
                statement.query(
                    "SELECT count(*) FROM "
                        + numbers(5000)
                        + " LATERAL VIEW upto(if(n = 4000, -1, 2)) u AS a LATERAL VIEW upto(a) v AS b"))
        .hasMessageContainingAll("Function upto (samples.Count)", "cannot count to -1");
  }
}
