package dev.skep.server.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/** Buffers UTF-8 text for one thread, which a Writer would lock for at every cell. */
final class Output {
  private static final int FLUSH_AT = 1 << 15;

  private final OutputStream sink;
  private final StringBuilder text = new StringBuilder();

  Output(OutputStream sink) {
    this.sink = sink;
  }

  /** Append to it, and then call {@link #endLine}. */
  StringBuilder line() {
    return text;
  }

  void endLine() throws IOException {
    text.append('\n');
    if (text.length() >= FLUSH_AT) {
      flush();
    }
  }

  void flush() throws IOException {
    byte[] bytes = text.toString().getBytes(UTF_8);
    text.setLength(0);
    sink.write(bytes);
    sink.flush();
  }
}
