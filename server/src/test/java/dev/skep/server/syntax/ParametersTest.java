package dev.skep.server.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ParametersTest {
  @Test
  void eachValueBecomesALiteralOfItsType() {
    assertThat(
            splice(
                "? ? ? ? ? ? ? ? ?",
                null,
                (byte) 1,
                2L,
                Long.MIN_VALUE,
                Double.NaN,
                new BigDecimal("1E+2"),
                new byte[] {-1},
                LocalDate.of(2024, 2, 29),
                LocalDateTime.of(2024, 2, 29, 1, 2)))
        .isEqualToNormalizingWhitespace(
            "NULL 1Y 2L CAST('-9223372036854775808' AS BIGINT) CAST('NaN' AS DOUBLE) 100BD unhex('ff')"
                + " DATE '2024-02-29' TIMESTAMP '2024-02-29 01:02:00'");
  }

  @Test
  void aNegativeNumberStartsNoComment() {
    assertThat(splice("SELECT 1-?", -5)).doesNotContain("--");
  }

  @Test
  void aRowCountIsABareNumber() {
    assertThat(splice("SELECT ? LIMIT ?, ?", 1L, 2L, 3L))
        .isEqualToIgnoringWhitespace("SELECT 1L LIMIT 2, 3");
    assertThat(Parameters.spliceNulls("SELECT ? LIMIT ?"))
        .isEqualToIgnoringWhitespace("SELECT NULL LIMIT 0");
  }

  @Test
  void marksInQuotesAndCommentsAreText() {
    assertThat(Parameters.count("SELECT '?\\'?', \"?\", `?`, ? -- ?\n /* ? */")).isEqualTo(1);
    assertThatThrownBy(() -> splice("SELECT ?, ?", 1)).hasMessageContaining("2 parameters, but 1");
  }

  @Test
  void anyTextStaysOneStringWithItsValue() {
    String alphabet = "'\"`\\?;-/*%_u01${}\n\r\0é ";
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(12), 0, alphabet.length())
          .forEach(i -> text.append(alphabet.charAt(i)));
      Tokens tokens = new Tokens(splice("? end", text.toString()));
      assertThat(tokens.string()).isEqualTo(text.toString());
      assertThat(tokens.rest()).isEqualTo("end");
    }
  }

  private static String splice(String sql, Object... values) {
    return Parameters.splice(sql, Arrays.stream(values).map(Parameter::new).toList());
  }
}
