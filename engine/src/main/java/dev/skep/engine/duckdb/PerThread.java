package dev.skep.engine.duckdb;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A value for each thread. Unlike a ThreadLocal's, they do not outlive their owner. */
final class PerThread<T> {
  private final Map<Thread, T> values = new ConcurrentHashMap<>();
  private final Supplier<T> factory;

  PerThread(Supplier<T> factory) {
    this.factory = factory;
  }

  T get() {
    T value = values.get(Thread.currentThread());
    if (value == null) {
      // Outside the map's locks, since the factory runs users' code.
      value = factory.get();
      values.put(Thread.currentThread(), value);
    }
    return value;
  }
}
