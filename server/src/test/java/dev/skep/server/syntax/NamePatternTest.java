package dev.skep.server.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class NamePatternTest {
  @Test
  void agreesWithARegularExpression() {
    String[][] pieces = {
      {"a", "a"}, {"B", "b"}, {"%", ".*"}, {".*", ".*"}, {"_", "."}, {"\\_", "_"}
    };
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder pattern = new StringBuilder();
      StringBuilder regex = new StringBuilder();
      StringBuilder name = new StringBuilder();
      for (int i = random.nextInt(6); i > 0; i--) {
        String[] piece = pieces[random.nextInt(pieces.length)];
        pattern.append(piece[0]);
        regex.append(piece[1]);
      }
      random.ints(random.nextInt(6), 0, 3).forEach(i -> name.append("ab_".charAt(i)));
      assertThat(new NamePattern(pattern.toString()).test(name.toString()))
          .as("%s on %s", pattern, name)
          .isEqualTo(name.toString().matches(regex.toString()));
    }
  }

  @Test
  void manyWildcardsDoNotBacktrackForEver() {
    assertThat(new NamePattern("%a".repeat(60) + "b").test("a".repeat(128))).isFalse();
  }
}
