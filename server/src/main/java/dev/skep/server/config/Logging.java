package dev.skep.server.config;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.logging.ConsoleHandler;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.slf4j.MDC;

/** The server's log: rotating files in the home, with the session and statement on each line. */
public final class Logging {
  static final Setting<Level> LEVEL =
      new Setting<>(
          "log.level",
          "info",
          text ->
              switch (text.toLowerCase(Locale.ROOT)) {
                case "debug" -> Level.FINE;
                case "info" -> Level.INFO;
                case "warn" -> Level.WARNING;
                case "error" -> Level.SEVERE;
                default ->
                    throw new IllegalArgumentException("expected debug, info, warn or error");
              });
  static final Setting<Long> FILE_SIZE = Setting.size("log.file-size", "20MB");
  static final Setting<Integer> FILES = Setting.integer("log.files", 5, 2, 1000);

  static final Setting<Boolean> JSON =
      new Setting<>(
          "log.format",
          "text",
          text ->
              switch (text.toLowerCase(Locale.ROOT)) {
                case "text" -> false;
                case "json" -> true;
                default -> throw new IllegalArgumentException("expected text or json");
              });
  static final Setting<Boolean> STDERR = Setting.flag("log.stderr", false);

  /** What the thread that logs is working on. */
  private static final List<String> IDS = List.of("session", "statement");

  /** Held here because the log manager forgets a logger, and its level, that nothing refers to. */
  private static final Logger OURS = Logger.getLogger("dev.skep");

  private Logging() {}

  public static void start(Home home, Settings settings) throws IOException {
    LogManager.getLogManager().reset();
    String pattern = home.logs().toString().replace("%", "%%") + "/skep.%g.log";
    FileHandler file = new FileHandler(pattern, settings.get(FILE_SIZE), settings.get(FILES), true);
    Logger root = Logger.getLogger("");
    for (Handler handler :
        settings.get(STDERR) ? List.of(file, new ConsoleHandler()) : List.of(file)) {
      handler.setEncoding("UTF-8");
      handler.setLevel(Level.ALL);
      handler.setFormatter(settings.get(JSON) ? new JsonFormatter() : new LineFormatter());
      root.addHandler(handler);
    }
    // Libraries stay at warnings: their debug output would hold passwords.
    root.setLevel(Level.WARNING);
    OURS.setLevel(settings.get(LEVEL));
  }

  /** Keeps the log open while the server drains; the JDK's own manager closes it at the signal. */
  public static final class Manager extends LogManager {
    @Override
    public void reset() {
      if (!Thread.currentThread().getName().equals("Logging-Cleaner")) {
        super.reset();
      }
    }
  }

  private static final class JsonFormatter extends Formatter {
    @Override
    public String format(LogRecord entry) {
      ObjectNode line =
          JsonNodeFactory.instance
              .objectNode()
              .put("time", entry.getInstant().truncatedTo(ChronoUnit.MILLIS).toString())
              .put("level", entry.getLevel().getName())
              .put("logger", entry.getLoggerName());
      IDS.stream().filter(key -> MDC.get(key) != null).forEach(key -> line.put(key, MDC.get(key)));
      line.put("message", formatMessage(entry));
      if (entry.getThrown() != null) {
        line.put("exception", Throwables.getStackTraceAsString(entry.getThrown()));
      }
      return line + "\n";
    }
  }

  private static final class LineFormatter extends Formatter {
    @Override
    public String format(LogRecord entry) {
      StringBuilder line = new StringBuilder();
      line.append(entry.getInstant().truncatedTo(ChronoUnit.MILLIS))
          .append(' ')
          .append(entry.getLevel());
      for (String key : IDS) {
        if (MDC.get(key) != null) {
          line.append(' ').append(key).append('=').append(MDC.get(key));
        }
      }
      String text = formatMessage(entry);
      if (entry.getThrown() != null) {
        text += "\n" + Throwables.getStackTraceAsString(entry.getThrown()).stripTrailing();
      }
      // Indented, so that no user's text can pass for a line of the log.
      return line + " " + String.valueOf(text).replace('\r', ' ').replace("\n", "\n    ") + "\n";
    }
  }
}
