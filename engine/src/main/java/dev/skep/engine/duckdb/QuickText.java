package dev.skep.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.io.Text;

/**
 * The text that functions receive. Nearly all of them begin by decoding it, which {@link Text} does
 * several times slower than the JDK.
 */
public final class QuickText extends Text {
  /** Claims to have read all that it is asked for, and leaves the bytes as they are. */
  private static final DataInput NOTHING =
      new DataInputStream(
          new InputStream() {
            @Override
            public int read() {
              return 0;
            }

            @Override
            public int read(byte[] bytes, int start, int length) {
              return length;
            }
          });

  /** Sets a text's length without the copy that its setters make, and gives the bytes to fill. */
  static byte[] resize(Text text, int length) {
    try {
      text.readWithKnownLength(NOTHING, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.getBytes();
  }

  @Override
  public String toString() {
    return new String(getBytes(), 0, getLength(), UTF_8);
  }
}
