package dev.skep.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DomainTest {
  private static final List<TableColumn> KEYS = List.of(new TableColumn("n", "int", ""));

  private record Condition(Domain domain, IntPredicate holds) {}

  @Test
  void aDomainOfOneColumnAllowsJustWhatItsConditionDoes() {
    var random = new Random(1);
    for (int round = 0; round < 500; round++) {
      Condition condition = condition(random, 3);
      var allowed = condition.domain().ofPartitions(KEYS);
      for (int n = -12; n <= 12; n++) {
        assertThat(allowed.test(List.of("" + n)))
            .as("%d in %s", n, condition.domain())
            .isEqualTo(condition.holds().test(n));
      }
      assertThat(allowed.test(List.of(PartitionNames.NULL_VALUE))).isFalse();
    }
  }

  @Test
  void aChoiceOverTwoColumnsRulesNothingOut() {
    assertThat(Domain.anyOf(List.of(Domain.of(0, Allowed.NULL), Domain.of(1, Allowed.NULL))))
        .isEqualTo(Domain.ALL);
  }

  @Test
  void pointsAreInTheOrderOfTheirTypes() {
    assertThat(
            Stream.of("-Infinity", "-1e3", "02", "10", "Infinity", "NaN")
                .map(text -> Point.ofPartition(Type.Kind.DOUBLE, text).orElseThrow())
                .toList())
        .isSorted();
    // By UTF-8's bytes, unlike Java's strings.
    assertThat(Stream.of("", "Z", "a", "\uFFFD", "😀").map(Point::of).toList()).isSorted();
  }

  @Test
  void aTypeIsTakenApartAtItsOwnCommas() {
    var type = new Type("struct<price:decimal(7,2),tags:map<string,array<int>>>");
    assertThat(type.fields()).extracting(TableColumn::name).containsExactly("price", "tags");
    assertThat(type.parts().getFirst().scale()).isEqualTo(2);
    assertThat(type.parts().getLast().parts()).containsExactly(Type.STRING, new Type("array<int>"));
  }

  private static Condition condition(Random random, int depth) {
    if (depth == 0) {
      int bound = random.nextInt(21) - 10;
      int choice = random.nextInt(6);
      List<IntPredicate> tests =
          List.of(
              n -> n == bound,
              n -> n != bound,
              n -> n < bound,
              n -> n <= bound,
              n -> n > bound,
              n -> n >= bound);
      return new Condition(
          Domain.of(
              0,
              Allowed.comparing(
                  List.of("=", "<>", "<", "<=", ">", ">=").get(choice), Point.of(bound))),
          tests.get(choice));
    }
    Condition one = condition(random, depth - 1);
    Condition other = condition(random, random.nextInt(depth));
    return random.nextBoolean()
        ? new Condition(one.domain().and(other.domain()), one.holds().and(other.holds()))
        : new Condition(
            Domain.anyOf(List.of(one.domain(), other.domain())), one.holds().or(other.holds()));
  }
}
