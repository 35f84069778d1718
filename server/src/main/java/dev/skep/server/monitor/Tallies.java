package dev.skep.server.monitor;

import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.server.operation.StatementObserver;
import dev.skep.server.session.Operation;
import dev.skep.server.session.OperationState;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts since the server's start. They are kept without Micrometer, which loads at the first
 * scrape.
 */
final class Tallies implements StatementObserver {
  private static final int MOST_VERSIONS = 1000;

  /** A version of a function. */
  record Key(String function, int version) {}

  private final InstantSource clock;
  private final Map<OperationState, LongAdder> statements = new ConcurrentHashMap<>();

  /** In the order of their last use. */
  private final LinkedHashMap<Key, FunctionUse> functions = new LinkedHashMap<>();

  private volatile Consumer<Duration> durations = _ -> {};

  Tallies(InstantSource clock) {
    this.clock = clock;
  }

  @Override
  public void ended(Operation operation, @Nullable SkepException failure) {
    statements(OperationState.after(failure)).increment();
    durations.accept(Duration.between(operation.startedAt(), clock.instant()));
    for (FunctionUse use : operation.profile()) {
      if (StatsRecorder.isShared(use)) {
        add(use);
      }
    }
  }

  LongAdder statements(OperationState outcome) {
    return statements.computeIfAbsent(outcome, _ -> new LongAdder());
  }

  synchronized Map<Key, FunctionUse> functions() {
    return Map.copyOf(functions);
  }

  void sendDurationsTo(Consumer<Duration> destination) {
    durations = destination;
  }

  private synchronized void add(FunctionUse use) {
    Key key = new Key(use.name(), use.version());
    FunctionUse before = functions.get(key);
    functions.putLast(key, before == null ? use : before.plus(use));
    if (functions.size() > MOST_VERSIONS) {
      functions.pollFirstEntry();
    }
  }
}
