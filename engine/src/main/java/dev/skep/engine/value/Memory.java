package dev.skep.engine.value;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.skep.model.SkepException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteOrder;

/**
 * Native memory by address. Single values go through the JDK's {@code Unsafe}, as in Hive's own
 * classes: a segment's accessors are so deep that the JIT stops inlining them in a large loop,
 * which then runs several times slower.
 */
public final class Memory {
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final MethodHandle GET_BYTE = unsafe("getByte", byte.class, long.class);
  private static final MethodHandle PUT_BYTE =
      unsafe("putByte", void.class, long.class, byte.class);
  private static final MethodHandle GET_SHORT = unsafe("getShort", short.class, long.class);
  private static final MethodHandle PUT_SHORT =
      unsafe("putShort", void.class, long.class, short.class);
  private static final MethodHandle GET_INT = unsafe("getInt", int.class, long.class);
  private static final MethodHandle PUT_INT = unsafe("putInt", void.class, long.class, int.class);
  private static final MethodHandle GET_LONG = unsafe("getLong", long.class, long.class);
  private static final MethodHandle PUT_LONG =
      unsafe("putLong", void.class, long.class, long.class);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Up to this many bytes, the JDK's copy spends most of its time getting started. */
  private static final int SHORT_COPY = 4 * Long.BYTES;

  private Memory() {}

  public static byte getByte(long address) {
    try {
      return (byte) GET_BYTE.invokeExact(address);
    } catch (Throwable e) {
      throw SkepException.from(e);
    }
  }

  public static short getShort(long address) {
    try {
      return (short) GET_SHORT.invokeExact(address);
    } catch (Throwable e) {
      throw SkepException.from(e);
    }
  }

  public static int getInt(long address) {
    try {
      return (int) GET_INT.invokeExact(address);
    } catch (Throwable e) {
      throw SkepException.from(e);
    }
  }

  public static long getLong(long address) {
    try {
      return (long) GET_LONG.invokeExact(address);
    } catch (Throwable e) {
      throw SkepException.from(e);
    }
  }

  public static void putByte(long address, byte value) {
    try {
      PUT_BYTE.invokeExact(address, value);
    } catch (Throwable e) {
      throw SkepException.from(e);
    }
  }

  public static void putShort(long address, short value) {
    try {
      PUT_SHORT.invokeExact(address, value);
    } catch (Throwable e) {
      throw SkepException.from(e);
    }
  }

  public static void putInt(long address, int value) {
    try {
      PUT_INT.invokeExact(address, value);
    } catch (Throwable e) {
      throw SkepException.from(e);
    }
  }

  public static void putLong(long address, long value) {
    try {
      PUT_LONG.invokeExact(address, value);
    } catch (Throwable e) {
      throw SkepException.from(e);
    }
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

  /** By name, since the compiler's warning about this class cannot be suppressed. */
  private static MethodHandle unsafe(String method, Class<?> result, Class<?>... parameters) {
    try {
      Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return MethodHandles.lookup()
          .bind(instance.get(null), method, MethodType.methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK lacks Unsafe." + method, e);
    }
  }
}
