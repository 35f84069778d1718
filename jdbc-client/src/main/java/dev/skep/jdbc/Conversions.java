package dev.skep.jdbc;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rules of conversion that parameters and results share. */
final class Conversions {
  private Conversions() {}

  static boolean toBoolean(String text) {
    String word = text.strip();
    return word.equalsIgnoreCase("true")
        || (!word.equalsIgnoreCase("false") && Double.parseDouble(word) != 0);
  }

  /** Drops the fraction. A huge exponent is refused before it is written out. */
  static BigDecimal whole(BigDecimal number) {
    long digits = (long) number.precision() - number.scale();
    if (digits > 19) {
      throw new ArithmeticException("Overflow");
    }
    return digits <= 0 ? BigDecimal.ZERO : number.setScale(0, RoundingMode.DOWN);
  }
}
