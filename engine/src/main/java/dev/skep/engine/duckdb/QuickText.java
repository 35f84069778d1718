package dev.skep.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.hadoop.io.Text;

/**
 * The text that functions receive. Nearly all of them begin by decoding it, which {@link Text} does
 * several times slower than the JDK.
 */
public final class QuickText extends Text {
  @Override
  public String toString() {
    return new String(getBytes(), 0, getLength(), UTF_8);
  }
}
