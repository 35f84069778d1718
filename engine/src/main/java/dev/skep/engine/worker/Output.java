package dev.skep.engine.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sends what code prints or logs to the running statement's log, in whole lines and up to a cap.
 */
final class Output extends OutputStream {
  /** Above the daemon's cap, so that the daemon says when output was dropped. */
  private static final int MAX_BYTES = 1 << 20;

  private static final int MAX_LINE = 16 << 10;

  /** Loggers whose chatter is not the user's own. */
  private static final Pattern LIBRARIES =
      Pattern.compile(
          "(org\\.apache\\.(hadoop|hive|orc|parquet|avro)|dev\\.skep\\.engine|hive|SessionState|Configuration)\\b.*");

  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private @Nullable Consumer<String> destination;
  private int room;

  /** Takes over standard output, standard error and the logging APIs. */
  static Output capture() {
    Output output = new Output();
    PrintStream stream =
        new PrintStream(output, false, UTF_8) {
          @Override
          public void close() {
            // Later statements need it.
          }
        };
    System.setOut(stream);
    System.setErr(stream);
    LogManager.getLogManager().reset();
    Logger.getLogger("").addHandler(new ToStream(stream));
    return output;
  }

  synchronized void begin(Consumer<String> log) {
    destination = log;
    room = MAX_BYTES;
  }

  synchronized void end() {
    if (line.size() > 0) {
      endLine();
    }
    room = 0;
    destination = null;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int start, int length) {
    int end = start + Math.min(length, room);
    room -= end - start;
    int lastBreak = end - 1;
    while (lastBreak >= start && bytes[lastBreak] != '\n') {
      lastBreak--;
    }
    // All whole lines go in one message.
    if (lastBreak >= start) {
      line.write(bytes, start, lastBreak + 1 - start);
      endLine();
    }
    line.write(bytes, lastBreak + 1, end - lastBreak - 1);
    if (line.size() >= MAX_LINE) {
      endLine();
    }
  }

  private void endLine() {
    String text = line.toString(UTF_8);
    line.reset();
    if (destination != null) {
      destination.accept(text);
    }
  }

  private static final class ToStream extends Handler {
    private final PrintStream stream;
    private final SimpleFormatter formatter = new SimpleFormatter();

    ToStream(PrintStream stream) {
      this.stream = stream;
    }

    @Override
    public void publish(LogRecord entry) {
      int level = entry.getLevel().intValue();
      String logger = String.valueOf(entry.getLoggerName());
      if (level < Level.SEVERE.intValue() && LIBRARIES.matcher(logger).matches()) {
        return;
      }
      String label =
          level >= Level.SEVERE.intValue()
              ? "ERROR"
              : level >= Level.WARNING.intValue() ? "WARN " : "INFO ";
      String trace =
          entry.getThrown() == null ? "" : Throwables.getStackTraceAsString(entry.getThrown());
      stream.print(label + " : " + logger + ": " + formatter.formatMessage(entry) + "\n" + trace);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
