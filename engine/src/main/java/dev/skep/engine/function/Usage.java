package dev.skep.engine.function;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** How much a statement has used one function. Functions evaluated together share their time. */
public final class Usage {
  private final LongAdder calls = new LongAdder();
  private final LongAdder nanos = new LongAdder();

  Usage() {}

  public long calls() {
    return calls.sum();
  }

  /** Summed over all threads. */
  public Duration time() {
    return Duration.ofNanos(nanos.sum());
  }

  void addCalls(long count) {
    calls.add(count);
  }

  void addTime(long elapsed) {
    nanos.add(elapsed);
  }
}
