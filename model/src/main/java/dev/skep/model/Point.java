package dev.skep.model;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value's place in the order of its type. A string is its text, in the order of its UTF-8 bytes.
 * Any other value is a number: a boolean 0 or 1, a date the days since 1970, and a timestamp the
 * nanoseconds. A NaN, like any text, counts as greater than all numbers.
 */
public record Point(@Nullable BigDecimal number, String text) implements Comparable<Point> {
  /** Beyond a double's range, so that no text makes a comparison costly. */
  private static final int MOST_DIGITS = 1100;

  public static Point of(BigDecimal number) {
    return new Point(number.stripTrailingZeros(), "");
  }

  public static Point of(long number) {
    return of(BigDecimal.valueOf(number));
  }

  public static Point of(String text) {
    return new Point(null, text);
  }

  /** From the text that Hive prints. Empty for other text, and for a type without points. */
  public static Optional<Point> parse(Type.Kind kind, String text) {
    try {
      return switch (kind) {
        case STRING, VARCHAR, CHAR -> Optional.of(of(text));
        case BOOLEAN -> Optional.of(of(Boolean.parseBoolean(text) ? 1 : 0));
        case TINYINT, SMALLINT, INT, BIGINT, DECIMAL ->
            Optional.of(new BigDecimal(text))
                .filter(number -> Math.abs(number.scale()) < MOST_DIGITS)
                .map(Point::of);
        case FLOAT -> Optional.of(of(new BigDecimal(Float.parseFloat(text))));
        case DOUBLE -> Optional.of(of(new BigDecimal(Double.parseDouble(text))));
        case DATE -> Optional.of(of(LocalDate.parse(text).toEpochDay()));
        case TIMESTAMP -> {
          LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T'));
          BigDecimal seconds = BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC));
          yield Optional.of(of(seconds.movePointRight(9).add(BigDecimal.valueOf(time.getNano()))));
        }
        default -> Optional.empty();
      };
    } catch (NumberFormatException | DateTimeException _) {
      return Optional.empty();
    }
  }

  /** Empty for the default partition. Any value that is stored has a point, if only by its text. */
  public static Optional<Point> ofPartition(Type.Kind kind, String text) {
    if (text.equals(PartitionNames.NULL_VALUE)) {
      return Optional.empty();
    }
    return Optional.of(
        switch (kind.isNumeric() ? text : "") {
          case "-Infinity" -> of(BigDecimal.ONE.negate().scaleByPowerOfTen(MOST_DIGITS));
          case "Infinity" -> of(BigDecimal.ONE.scaleByPowerOfTen(MOST_DIGITS));
          default -> parse(kind, text).orElseGet(() -> of(text));
        });
  }

  /** As it would stand in a statement. */
  public String show(Type.Kind kind) {
    if (number == null) {
      return "'" + text + "'";
    }
    return switch (kind) {
      case BOOLEAN -> String.valueOf(number.signum() != 0);
      case FLOAT -> String.valueOf(number.floatValue());
      case DOUBLE -> String.valueOf(number.doubleValue());
      case DATE -> LocalDate.ofEpochDay(number.longValue()).toString();
      case TIMESTAMP -> {
        BigDecimal[] parts = number.divideAndRemainder(BigDecimal.valueOf(1_000_000_000));
        yield LocalDateTime.ofEpochSecond(parts[0].longValue(), 0, ZoneOffset.UTC)
            .plusNanos(parts[1].longValue())
            .toString();
      }
      default -> number.toPlainString();
    };
  }

  @Override
  public int compareTo(Point other) {
    if (number != null || other.number != null) {
      return number == null ? 1 : other.number == null ? -1 : number.compareTo(other.number);
    }
    for (int i = 0; i < text.length() && i < other.text.length(); i++) {
      if (text.charAt(i) != other.text.charAt(i)) {
        return Integer.compare(text.codePointAt(i), other.text.codePointAt(i));
      }
    }
    return Integer.compare(text.length(), other.text.length());
  }
}
