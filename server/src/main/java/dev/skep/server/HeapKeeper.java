package dev.skep.server;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.time.Duration;

/**
 * Keeps the daemon's memory near what it uses. The serial collector starts fastest and costs least,
 * but it grows its old generation towards the limit rather than collect it, and all that a waiting
 * statement holds ends up there.
 */
final class HeapKeeper implements Runnable {
  static final Duration PAUSE = Duration.ofSeconds(5);
  private static final long ALLOWANCE = 8L << 20;

  /** More than this may be left over from a busy time, so it is looked at again. */
  private static final long IDLE_SIZE = 32L << 20;

  private static final int RUNS_UNTIL_NEXT_LOOK = 12;

  private long keptBytes;
  private int runs;

  @Override
  public void run() {
    runs++;
    if (oldBytes() > keptBytes + Math.max(ALLOWANCE, keptBytes / 4)
        || (keptBytes > IDLE_SIZE && runs >= RUNS_UNTIL_NEXT_LOOK)) {
      System.gc();
      keptBytes = oldBytes();
      runs = 0;
    }
  }

  /** Of the heap's pools, only the old generation supports a threshold. */
  private static long oldBytes() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .filter(MemoryPoolMXBean::isUsageThresholdSupported)
        .mapToLong(pool -> pool.getUsage().getUsed())
        .sum();
  }
}
