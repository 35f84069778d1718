package dev.skep.engine.duckdb;

import com.google.common.base.Utf8;
import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.value.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Stores a vector's strings. To spare a native call for each, it has DuckDB allocate one long
 * string and then fills that with many.
 */
final class StringHeap {
  private static final int BLOCK_BYTES = 8 << 10;
  private static final byte[] EMPTY_BLOCK = new byte[BLOCK_BYTES];
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private long next;
  private int room;

  /** Forgets the block, which belongs to the last vector. */
  void reset() {
    room = 0;
  }

  /**
   * @param entry the address of the row's length, which its bytes or their prefix and address
   *     follow
   */
  void store(long vector, int row, long entry, byte[] bytes, int start, int length) {
    if (length <= DuckTypes.INLINE_BYTES) {
      Memory.putLong(entry, length);
      Memory.putLong(entry + 8, 0);
      Memory.putBytes(entry + 4, bytes, start, length);
      return;
    }
    if (length > room) {
      if (length > BLOCK_BYTES / 8) {
        Api.assignString(vector, row, bytes, start, length);
        return;
      }
      Api.assignString(vector, row, EMPTY_BLOCK, 0, BLOCK_BYTES);
      next = Memory.getLong(entry + 8);
      room = BLOCK_BYTES;
    }
    Memory.putBytes(next, bytes, start, length);
    Memory.putLong(entry, ((long) WORDS.get(bytes, start) << Integer.SIZE) | length);
    Memory.putLong(entry + 8, next);
    next += length;
    room -= length;
  }

  /** Tests for ASCII first, eight bytes at a time. */
  static boolean isUtf8(byte[] bytes, int start, int length) {
    if (length >= Long.BYTES) {
      int last = start + length - Long.BYTES;
      long bits = (long) WORDS.get(bytes, last);
      for (int at = start; at < last; at += Long.BYTES) {
        bits |= (long) WORDS.get(bytes, at);
      }
      if ((bits & HIGH_BITS) == 0) {
        return true;
      }
    }
    return Utf8.isWellFormed(bytes, start, length);
  }
}
