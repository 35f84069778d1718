package dev.skep.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.apache.hadoop.io.Text;

/**
 * The text that functions receive. Nearly all of them begin by decoding it and end by encoding
 * their result, which {@link Text} does several times slower than the JDK.
 */
public final class QuickText extends Text {
  // Text's setters all copy the bytes once more.
  private static final VarHandle BYTES = Fields.of(Text.class, "bytes", byte[].class);
  private static final VarHandle LENGTH = Fields.of(Text.class, "length", int.class);
  private static final VarHandle CHARACTERS = Fields.of(Text.class, "textLength", int.class);

  /** Text's mark for characters that it has not counted. */
  private static final int UNCOUNTED = -1;

  private static final float BYTES_PER_CHARACTER = UTF_8.newEncoder().averageBytesPerChar();

  /** A text that owns these bytes. */
  public static Text owning(byte[] bytes) {
    Text text = new QuickText();
    hold(text, bytes, bytes.length, UNCOUNTED);
    return text;
  }

  /** Does what {@link Text#set(String)} does. Users' classes call this in its place. */
  public static void set(Text text, String value) {
    if (text.getClass() != Text.class && !(text instanceof QuickText)) {
      text.set(value);
      return;
    }
    byte[] bytes = value.getBytes(UTF_8);
    // The array gets the size that Text's encoder gives it: some functions read all of it.
    int size = (int) (value.length() * BYTES_PER_CHARACTER);
    while (size < bytes.length) {
      size = Math.addExact(size, size + 1);
    }
    hold(
        text,
        size == bytes.length ? bytes : Arrays.copyOf(bytes, size),
        bytes.length,
        value.length());
  }

  /** Sets a text's length, and gives the bytes to fill. */
  public static byte[] resize(Text text, int length) {
    byte[] bytes = text.getBytes();
    if (bytes.length < length) {
      bytes = new byte[Math.max(length, bytes.length + bytes.length / 2)];
      BYTES.set(text, bytes);
    }
    LENGTH.set(text, length);
    CHARACTERS.set(text, UNCOUNTED);
    return bytes;
  }

  @Override
  public String toString() {
    return new String(getBytes(), 0, getLength(), UTF_8);
  }

  private static void hold(Text text, byte[] bytes, int length, int characters) {
    BYTES.set(text, bytes);
    LENGTH.set(text, length);
    CHARACTERS.set(text, characters);
  }
}
