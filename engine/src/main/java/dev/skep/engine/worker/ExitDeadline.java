package dev.skep.engine.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;

/** Ends a worker whose {@code System.exit} waits for a shutdown hook that never returns. */
final class ExitDeadline {
  private static final Duration LIMIT = Duration.ofSeconds(2);

  private ExitDeadline() {}

  /**
   * @param daemon the process's own error stream, in which the daemon looks for the cause of death
   */
  static void install(PrintStream daemon) {
    Thread watch = Thread.ofPlatform().name("skep-exit").daemon().unstarted(() -> enforce(daemon));
    Runtime.getRuntime().addShutdownHook(new Thread(watch::start));
  }

  private static void enforce(PrintStream daemon) {
    Uninterruptibles.sleepUninterruptibly(LIMIT);
    // After its hooks, a JVM may rightly take long to write its start-up cache.
    if (Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().equals("java.lang.ApplicationShutdownHooks"))) {
      daemon.println("A shutdown hook did not end");
      Runtime.getRuntime().halt(1);
    }
  }
}
