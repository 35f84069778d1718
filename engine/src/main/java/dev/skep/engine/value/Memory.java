package dev.skep.engine.value;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Native memory by address. */
public final class Memory {
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final VarHandle BYTE = ValueLayout.JAVA_BYTE.varHandle();
  private static final VarHandle SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.varHandle();
  private static final VarHandle INT = ValueLayout.JAVA_INT_UNALIGNED.varHandle();
  private static final VarHandle LONG = ValueLayout.JAVA_LONG_UNALIGNED.varHandle();
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Up to this many bytes, the JDK's copy spends most of its time getting started. */
  private static final int SHORT_COPY = 4 * Long.BYTES;

  private Memory() {}

  public static byte getByte(long address) {
    return (byte) BYTE.get(ALL, address);
  }

  public static short getShort(long address) {
    return (short) SHORT.get(ALL, address);
  }

  public static int getInt(long address) {
    return (int) INT.get(ALL, address);
  }

  public static long getLong(long address) {
    return (long) LONG.get(ALL, address);
  }

  public static void putByte(long address, byte value) {
    BYTE.set(ALL, address, value);
  }

  public static void putShort(long address, short value) {
    SHORT.set(ALL, address, value);
  }

  public static void putInt(long address, int value) {
    INT.set(ALL, address, value);
  }

  public static void putLong(long address, long value) {
    LONG.set(ALL, address, value);
  }

  public static void getBytes(long address, byte[] target, int length) {
    if (length > SHORT_COPY || length < Integer.BYTES) {
      MemorySegment.copy(ALL, JAVA_BYTE, address, target, 0, length);
      return;
    }
    if (length < Long.BYTES) {
      INTS.set(target, 0, getInt(address));
      INTS.set(target, length - Integer.BYTES, getInt(address + length - Integer.BYTES));
      return;
    }
    // Four words, which overlap as far as they must, cover any such length without a branch.
    int last = length - Long.BYTES;
    int second = Math.min(Long.BYTES, last);
    int third = Math.min(2 * Long.BYTES, last);
    LONGS.set(target, 0, getLong(address));
    LONGS.set(target, second, getLong(address + second));
    LONGS.set(target, third, getLong(address + third));
    LONGS.set(target, last, getLong(address + last));
  }

  public static void putBytes(long address, byte[] source, int start, int length) {
    if (length > SHORT_COPY || length < Integer.BYTES) {
      MemorySegment.copy(source, start, ALL, JAVA_BYTE, address, length);
    } else if (length <= 3 * Integer.BYTES) {
      int last = length - Integer.BYTES;
      int second = Math.min(Integer.BYTES, last);
      putInt(address, (int) INTS.get(source, start));
      putInt(address + second, (int) INTS.get(source, start + second));
      putInt(address + last, (int) INTS.get(source, start + last));
    } else {
      int last = length - Long.BYTES;
      int second = Math.min(Long.BYTES, last);
      int third = Math.min(2 * Long.BYTES, last);
      putLong(address, (long) LONGS.get(source, start));
      putLong(address + second, (long) LONGS.get(source, start + second));
      putLong(address + third, (long) LONGS.get(source, start + third));
      putLong(address + last, (long) LONGS.get(source, start + last));
    }
  }

  /** A C string. */
  public static String getString(long address) {
    return ALL.getString(address);
  }
}
