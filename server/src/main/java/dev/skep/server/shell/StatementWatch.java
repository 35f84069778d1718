package dev.skep.server.shell;

import dev.skep.jdbc.StatementMonitor;
import dev.skep.protocol.Posix;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;

/** Shows a running statement's log, and on a terminal its progress until rows are printed. */
final class StatementWatch implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final double QUIET_SECONDS = 1;
  private static final int BAR_WIDTH = 20;
  private static final String ERASE_LINE = "\r\033[K";

  private final StatementMonitor statement;
  private final PrintStream messages;
  private final long startNanos = System.nanoTime();
  private final Thread ticker = Thread.ofPlatform().daemon().unstarted(this::tick);
  private boolean showsProgress = true;
  private boolean drawn;

  StatementWatch(StatementMonitor statement, PrintStream messages) {
    this.statement = statement;
    this.messages = messages;
    ticker.start();
  }

  double seconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  /** Leaves the screen to the rows. */
  synchronized void endProgress() {
    showsProgress = false;
    update();
  }

  @Override
  public void close() {
    ticker.interrupt();
    endProgress();
  }

  private void tick() {
    try {
      while (true) {
        Thread.sleep(TICK);
        update();
      }
    } catch (InterruptedException ignored) {
      // The statement has ended.
    }
  }

  private synchronized void update() {
    if (drawn) {
      messages.print(ERASE_LINE);
    }
    statement.takeLog().forEach(line -> Shell.say(messages, line));
    if (showsProgress && !drawn && seconds() >= QUIET_SECONDS) {
      showsProgress = Posix.isTerminal(2);
    }
    drawn = showsProgress && seconds() >= QUIET_SECONDS;
    if (drawn) {
      double progress = Math.clamp(statement.progress(), 0, 1);
      int filled = (int) (progress * BAR_WIDTH);
      messages.printf(
          Locale.ROOT,
          "[%s%s] %3.0f%%  %.0f s  (Ctrl-C cancels)",
          "=".repeat(filled),
          " ".repeat(BAR_WIDTH - filled),
          progress * 100,
          seconds());
    }
    messages.flush();
  }
}
