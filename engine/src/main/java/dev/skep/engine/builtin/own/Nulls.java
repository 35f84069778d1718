package dev.skep.engine.builtin.own;

import dev.skep.sdk.Scalar;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Impala's functions that trade NULL for a value. */
public final class Nulls {
  private Nulls() {}

  @Scalar(
      name = "zeroifnull",
      description = "_FUNC_(number) - 0 for NULL, and otherwise the number",
      acceptsNull = true,
      returns = Scalar.FIRST_ARGUMENT)
  public static BigDecimal orZero(@Nullable BigDecimal value) {
    return value == null ? BigDecimal.ZERO : value;
  }

  public static double orZero(@Nullable Double value) {
    return value == null ? 0 : value;
  }

  public static float orZero(@Nullable Float value) {
    return value == null ? 0 : value;
  }

  public static long orZero(@Nullable Long value) {
    return value == null ? 0 : value;
  }

  public static int orZero(@Nullable Integer value) {
    return value == null ? 0 : value;
  }

  public static short orZero(@Nullable Short value) {
    return value == null ? 0 : value;
  }

  public static byte orZero(@Nullable Byte value) {
    return value == null ? 0 : value;
  }

  @Scalar(
      name = "nullifzero",
      description = "_FUNC_(number) - NULL for 0, and otherwise the number")
  public static <T extends Number> @Nullable T unlessZero(T value) {
    return value.doubleValue() == 0 ? null : value;
  }

  @Scalar(
      name = "nvl2",
      description = "_FUNC_(a, b, c) - b if a is not NULL, and otherwise c",
      acceptsNull = true)
  public static <T> @Nullable T choose(
      @Nullable Object tested, @Nullable T present, @Nullable T absent) {
    return tested != null ? present : absent;
  }
}
