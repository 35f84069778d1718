package dev.skep.engine.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.value.Value;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** The length of a text as a function returned it, which then need not be encoded or stored. */
final class LengthShortcut implements Shortcut {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final IntWritable result = new IntWritable();

  @Override
  public boolean needsWritables() {
    return false;
  }

  @Override
  public @Nullable Object apply(Value[] arguments) {
    Object value = arguments[0].get();
    if (value instanceof String string) {
      result.set(string.codePointCount(0, string.length()));
    } else if (value instanceof Text text) {
      result.set(isAscii(text.getBytes(), text.getLength()) ? text.getLength() : characters(text));
    } else {
      return null;
    }
    return result;
  }

  private static int characters(Text text) {
    String decoded = new String(text.getBytes(), 0, text.getLength(), UTF_8);
    return decoded.codePointCount(0, decoded.length());
  }

  /** May say no of a text whose last bytes fill no word of the array. */
  private static boolean isAscii(byte[] bytes, int length) {
    long bits = 0;
    int at = 0;
    for (; at < length && at + Long.BYTES <= bytes.length; at += Long.BYTES) {
      int beyond = Math.max(0, at + Long.BYTES - length);
      bits |= (long) WORDS.get(bytes, at) << (beyond * Byte.SIZE);
    }
    return at >= length && (bits & HIGH_BITS) == 0;
  }
}
