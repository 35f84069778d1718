package dev.skep.tests;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for something that another process brings about. */
public final class Await {
  private Await() {}

  public static void until(String what, Callable<Boolean> condition) {
    until(what, Duration.ofSeconds(60), condition);
  }

  public static void until(String what, Duration limit, Callable<Boolean> condition) {
    long start = System.nanoTime();
    try {
      while (!condition.call()) {
        if (System.nanoTime() - start > limit.toNanos()) {
          throw new AssertionError("Gave up waiting until " + what);
        }
        Thread.sleep(25);
      }
    } catch (Exception e) {
      throw new AssertionError("Failed while waiting until " + what, e);
    }
  }
}
