package dev.skep.engine.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.PrintStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Ends a worker whose heap is so full that it does little but collect it. The JVM's own limit on
 * that lets a statement spin for as long as each collection frees a few percent.
 */
final class HeapWatch {
  private static final Duration PAUSE = Duration.ofSeconds(2);

  /** Enough that one long collection of a large heap decides nothing. */
  private static final int COLLECTIONS = 8;

  private static final double HOPELESS_SHARE = 0.9;

  private HeapWatch() {}

  /**
   * @param daemon the process's own error stream, in which the daemon looks for the cause of death
   */
  static void install(PrintStream daemon) {
    Thread.ofPlatform()
        .name("skep-heap")
        .daemon()
        .start(
            () -> {
              do {
                Uninterruptibles.sleepUninterruptibly(PAUSE);
              } while (!isCrowded() || !isThrashing());
              daemon.println(
                  "Terminating due to java.lang.OutOfMemoryError: collections free too little");
              Runtime.getRuntime().halt(1);
            });
  }

  /** The old generation, which is two thirds of the heap, may be full. */
  private static boolean isCrowded() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 3 * 2;
  }

  private static boolean isThrashing() {
    var collectors = ManagementFactory.getGarbageCollectorMXBeans();
    long start = System.nanoTime();
    long count = collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    long millis = collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionTime).sum();
    do {
      Uninterruptibles.sleepUninterruptibly(PAUSE);
      long spent =
          collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionTime).sum() - millis;
      if (spent < HOPELESS_SHARE * Duration.ofNanos(System.nanoTime() - start).toMillis()) {
        return false;
      }
    } while (collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum()
        < count + COLLECTIONS);
    return isCrowded();
  }
}
