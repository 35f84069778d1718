package dev.skep.engine.builtin.own;

import dev.skep.sdk.Scalar;

/** Impala's names for the operators on bits. */
public final class BitOperators {
  private BitOperators() {}

  @Scalar(name = "bitand", description = "_FUNC_(a, b) - The same as a & b")
  public static long and(long a, long b) {
    return a & b;
  }

  public static int and(int a, int b) {
    return a & b;
  }

  public static short and(short a, short b) {
    return (short) (a & b);
  }

  public static byte and(byte a, byte b) {
    return (byte) (a & b);
  }

  @Scalar(name = "bitor", description = "_FUNC_(a, b) - The same as a | b")
  public static long or(long a, long b) {
    return a | b;
  }

  public static int or(int a, int b) {
    return a | b;
  }

  public static short or(short a, short b) {
    return (short) (a | b);
  }

  public static byte or(byte a, byte b) {
    return (byte) (a | b);
  }

  @Scalar(name = "bitxor", description = "_FUNC_(a, b) - The same as a ^ b")
  public static long xor(long a, long b) {
    return a ^ b;
  }

  public static int xor(int a, int b) {
    return a ^ b;
  }

  public static short xor(short a, short b) {
    return (short) (a ^ b);
  }

  public static byte xor(byte a, byte b) {
    return (byte) (a ^ b);
  }

  @Scalar(name = "bitnot", description = "_FUNC_(a) - The same as ~a")
  public static long not(long a) {
    return ~a;
  }

  public static int not(int a) {
    return ~a;
  }

  public static short not(short a) {
    return (short) ~a;
  }

  public static byte not(byte a) {
    return (byte) ~a;
  }
}
