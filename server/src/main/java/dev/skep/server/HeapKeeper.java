package dev.skep.server;

import java.time.Duration;

/**
 * Keeps the daemon's memory near what it uses. The serial collector starts fastest and costs least,
 * but it grows its old generation towards the limit rather than collect it.
 */
final class HeapKeeper implements Runnable {
  static final Duration PAUSE = Duration.ofSeconds(5);
  private static final long ALLOWANCE = 48L << 20;

  private long keptBytes;

  @Override
  public void run() {
    if (usedBytes() > 2 * keptBytes + ALLOWANCE) {
      System.gc();
      keptBytes = usedBytes();
    }
  }

  private static long usedBytes() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
