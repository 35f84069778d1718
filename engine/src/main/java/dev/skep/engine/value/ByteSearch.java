package dev.skep.engine.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds bytes in an array eight at a time. */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private ByteSearch() {}

  /** The position of the first byte that equals either one, or {@code to}. */
  public static int indexOfEither(byte[] bytes, int from, int to, byte one, byte other) {
    long ones = (one & 0xFF) * ONES;
    long others = (other & 0xFF) * ONES;
    int at = from;
    for (; at < to && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long found = zeros(word ^ ones) | zeros(word ^ others);
      if (found != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    while (at < to && bytes[at] != one && bytes[at] != other) {
      at++;
    }
    return Math.min(at, to);
  }

  /** How many bytes equal the wanted one. */
  public static int count(byte[] bytes, int from, int to, byte wanted) {
    long pattern = (wanted & 0xFF) * ONES;
    int count = 0;
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at) ^ pattern;
      // Unlike in zeros(), no carry leaves its byte.
      count += Long.bitCount(~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS);
    }
    for (; at < to; at++) {
      count += bytes[at] == wanted ? 1 : 0;
    }
    return count;
  }

  /** Marks the lowest zero byte of a word, and maybe bytes above it. */
  private static long zeros(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }
}
