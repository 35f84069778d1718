package dev.skep.engine.builtin.own;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.sdk.Scalar;

/**
 * FNV-1a over a value's bytes, lowest first. Impala starts the 64-bit hash from the 32-bit seed.
 */
public final class FnvHash {
  private static final long SEED = 0x811C9DC5L;
  private static final long PRIME = 0x100000001B3L;

  private FnvHash() {}

  @Scalar(name = "fnv_hash", description = "_FUNC_(value) - A 64-bit hash, the same as Impala's")
  public static long hash(byte[] bytes) {
    long hash = SEED;
    for (byte each : bytes) {
      hash = (hash ^ (each & 0xFF)) * PRIME;
    }
    return hash;
  }

  public static long hash(String text) {
    return hash(text.getBytes(UTF_8));
  }

  public static long hash(boolean value) {
    return ofLowBytes(value ? 1 : 0, 1);
  }

  public static long hash(byte value) {
    return ofLowBytes(value, Byte.BYTES);
  }

  public static long hash(short value) {
    return ofLowBytes(value, Short.BYTES);
  }

  public static long hash(int value) {
    return ofLowBytes(value, Integer.BYTES);
  }

  public static long hash(long value) {
    return ofLowBytes(value, Long.BYTES);
  }

  public static long hash(float value) {
    return hash(Float.floatToRawIntBits(value));
  }

  public static long hash(double value) {
    return hash(Double.doubleToRawLongBits(value));
  }

  private static long ofLowBytes(long value, int count) {
    long hash = SEED;
    for (int i = 0; i < count; i++) {
      hash = (hash ^ ((value >>> (Byte.SIZE * i)) & 0xFF)) * PRIME;
    }
    return hash;
  }
}
