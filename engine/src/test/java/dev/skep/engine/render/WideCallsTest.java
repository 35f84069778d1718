package dev.skep.engine.render;

import static dev.skep.engine.FakeStatement.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.FakeStatement;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WideCallsTest {
  @TempDir Path folder;

  @Test
  void theFirstMatchOfALongCaseCountsEvenIfItsValueIsNull() {
    String branches = repeat("WHEN n * 300 <= %1$d THEN if(n = 1, NULL, %1$d)", " ", 620);
    assertThat(select("CASE " + branches + " ELSE -1 END"))
        .containsExactly("0", "NULL", "600", "-1");
  }

  @Test
  void longChainsKeepTheirThreeValues() {
    assertThat(select(repeat("nullif(n, 1) * 500 = %d", " OR ", 1050)))
        .containsExactly("1", "NULL", "1", "0");
    assertThat(select("(" + repeat("nullif(n, 1) * 500 <> %d", " AND ", 1001) + ")"))
        .containsExactly("0", "NULL", "0", "1");
  }

  private List<String> select(String value) {
    return new FakeStatement(folder).query("SELECT " + value + " FROM " + numbers(4));
  }

  private static String repeat(String format, String separator, int count) {
    return IntStream.range(0, count)
        .mapToObj(format::formatted)
        .collect(Collectors.joining(separator));
  }
}
