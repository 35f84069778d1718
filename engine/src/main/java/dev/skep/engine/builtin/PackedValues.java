package dev.skep.engine.builtin;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AbstractAggregationBuffer;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hive.common.util.Murmur3;

/**
 * A list or set of byte strings in one array, in the order of their arrival, each after its length.
 */
final class PackedValues extends AbstractAggregationBuffer {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int[] NO_TABLE = {};

  /** A shorter set is searched from its start, which touches less memory than a table. */
  private static final int SHORT = 16;

  interface Visitor {
    void visit(byte[] bytes, int start, int length);
  }

  private final boolean distinct;
  private byte[] data = new byte[32];
  private int end;
  private int count;

  /** Where each value starts, by its hash. */
  private int[] table = NO_TABLE;

  PackedValues(boolean distinct) {
    this.distinct = distinct;
  }

  static void forEach(BytesWritable packed, Visitor visitor) {
    byte[] bytes = packed.getBytes();
    for (int at = Integer.BYTES; at <= packed.getLength(); at = next(bytes, at)) {
      visitor.visit(bytes, at, length(bytes, at));
    }
  }

  /** Shares this object's bytes. */
  BytesWritable packed() {
    return new BytesWritable(data, end);
  }

  void clear() {
    end = 0;
    count = 0;
    table = NO_TABLE;
  }

  void add(byte[] bytes, int start, int length) {
    int at = end + Integer.BYTES;
    if (distinct && !isNew(bytes, start, length, at)) {
      return;
    }
    int needed = Math.addExact(at, length);
    if (needed > data.length) {
      data = Arrays.copyOf(data, Math.max(needed, 2 * data.length));
    }
    INTS.set(data, end, length);
    System.arraycopy(bytes, start, data, at, length);
    end = needed;
    if (distinct && ++count > Math.max(SHORT, table.length / 2)) {
      table = new int[4 * Integer.highestOneBit(count)];
      forEach(packed(), (own, from, size) -> table[slot(own, from, size)] = from);
    }
  }

  /** Also enters a new value in the table, at the place that it is about to get. */
  private boolean isNew(byte[] bytes, int start, int length, int place) {
    if (table.length == 0) {
      for (int at = Integer.BYTES; at <= end; at = next(data, at)) {
        if (holds(at, bytes, start, length)) {
          return false;
        }
      }
      return true;
    }
    int slot = slot(bytes, start, length);
    if (table[slot] != 0) {
      return false;
    }
    table[slot] = place;
    return true;
  }

  private int slot(byte[] bytes, int start, int length) {
    int mask = table.length - 1;
    int slot = (int) Murmur3.hash64(bytes, start, length) & mask;
    while (table[slot] != 0 && !holds(table[slot], bytes, start, length)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean holds(int at, byte[] bytes, int start, int length) {
    return length(data, at) == length
        && Arrays.equals(data, at, at + length, bytes, start, start + length);
  }

  private static int length(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at - Integer.BYTES);
  }

  private static int next(byte[] bytes, int at) {
    return at + length(bytes, at) + Integer.BYTES;
  }
}
