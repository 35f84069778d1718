package dev.skep.engine.builtin.own;

import dev.skep.sdk.Scalar;

/** Impala's functions on the bits of a whole number, which has as many as its type. */
public final class Bits {
  private Bits() {}

  @Scalar(
      name = "getbit",
      description = "_FUNC_(a, position) - The bit at a position, counted from 0 at the right")
  public static byte get(long value, int position) {
    return bit(value, position, Long.SIZE);
  }

  public static byte get(int value, int position) {
    return bit(value, position, Integer.SIZE);
  }

  public static byte get(short value, int position) {
    return bit(value, position, Short.SIZE);
  }

  public static byte get(byte value, int position) {
    return bit(value, position, Byte.SIZE);
  }

  @Scalar(
      name = "setbit",
      description =
          "_FUNC_(a, position[, bit]) - The number with one bit set to 1, or to the given bit")
  public static long set(long value, int position, int bit) {
    return with(value, position, bit, Long.SIZE);
  }

  public static int set(int value, int position, int bit) {
    return (int) with(value, position, bit, Integer.SIZE);
  }

  public static short set(short value, int position, int bit) {
    return (short) with(value, position, bit, Short.SIZE);
  }

  public static byte set(byte value, int position, int bit) {
    return (byte) with(value, position, bit, Byte.SIZE);
  }

  public static long set(long value, int position) {
    return set(value, position, 1);
  }

  public static int set(int value, int position) {
    return set(value, position, 1);
  }

  public static short set(short value, int position) {
    return set(value, position, 1);
  }

  public static byte set(byte value, int position) {
    return set(value, position, 1);
  }

  @Scalar(
      name = "countset",
      description = "_FUNC_(a[, bit]) - How many bits are 1, or equal the given bit")
  public static int count(long value, int bit) {
    return matching(value, bit, Long.SIZE);
  }

  public static int count(int value, int bit) {
    return matching(value, bit, Integer.SIZE);
  }

  public static int count(short value, int bit) {
    return matching(value, bit, Short.SIZE);
  }

  public static int count(byte value, int bit) {
    return matching(value, bit, Byte.SIZE);
  }

  public static int count(long value) {
    return count(value, 1);
  }

  public static int count(int value) {
    return count(value, 1);
  }

  public static int count(short value) {
    return count(value, 1);
  }

  public static int count(byte value) {
    return count(value, 1);
  }

  @Scalar(
      name = "rotateleft",
      description =
          "_FUNC_(a, positions) - Shifts left, and brings the bits that drop out in at the right")
  public static long left(long value, int positions) {
    return Long.rotateLeft(value, positions);
  }

  public static int left(int value, int positions) {
    return Integer.rotateLeft(value, positions);
  }

  public static short left(short value, int positions) {
    return (short) rotated(value, positions, Short.SIZE);
  }

  public static byte left(byte value, int positions) {
    return (byte) rotated(value, positions, Byte.SIZE);
  }

  @Scalar(
      name = "rotateright",
      description =
          "_FUNC_(a, positions) - Shifts right, and brings the bits that drop out in at the left")
  public static long right(long value, int positions) {
    return left(value, -positions);
  }

  public static int right(int value, int positions) {
    return left(value, -positions);
  }

  public static short right(short value, int positions) {
    return left(value, -positions);
  }

  public static byte right(byte value, int positions) {
    return left(value, -positions);
  }

  private static byte bit(long value, int position, int size) {
    return (byte) ((value & mask(position, size)) == 0 ? 0 : 1);
  }

  private static long with(long value, int position, int bit, int size) {
    return isOne(bit) ? value | mask(position, size) : value & ~mask(position, size);
  }

  private static int matching(long value, int bit, int size) {
    int ones = Long.bitCount(value << (Long.SIZE - size));
    return isOne(bit) ? ones : size - ones;
  }

  private static int rotated(int value, int positions, int size) {
    int unsigned = value & ((1 << size) - 1);
    int shift = Math.floorMod(positions, size);
    return (unsigned << shift) | (unsigned >>> (size - shift));
  }

  private static long mask(int position, int size) {
    if (position < 0 || position >= size) {
      throw new IllegalArgumentException(
          "Invalid bit position " + position + " in a number of " + size + " bits");
    }
    return 1L << position;
  }

  private static boolean isOne(int bit) {
    if (bit != 0 && bit != 1) {
      throw new IllegalArgumentException("A bit is 0 or 1, not " + bit);
    }
    return bit == 1;
  }
}
