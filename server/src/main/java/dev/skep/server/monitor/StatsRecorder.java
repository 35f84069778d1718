package dev.skep.server.monitor;

import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.registry.StatsCatalog;
import dev.skep.server.operation.StatementObserver;
import dev.skep.server.session.Operation;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects what permanent functions did, and writes it to the catalog away from the statements. */
final class StatsRecorder implements StatementObserver {
  /** Reached only while the catalog cannot be written. */
  private static final int MOST_PENDING = 100_000;

  private final StatsCatalog catalog;
  private final InstantSource clock;
  private final List<StatsCatalog.Sample> pending = new ArrayList<>();

  StatsRecorder(StatsCatalog catalog, InstantSource clock) {
    this.catalog = catalog;
    this.clock = clock;
  }

  /** The others are temporary, and their names are a session's own. */
  static boolean isShared(FunctionUse use) {
    return use.name().contains(".");
  }

  @Override
  public void ended(Operation operation, @Nullable SkepException failure) {
    for (FunctionUse use : operation.profile()) {
      synchronized (pending) {
        if (isShared(use) && pending.size() < MOST_PENDING) {
          pending.add(
              new StatsCatalog.Sample(use, operation.session().user().name(), clock.instant()));
        }
      }
    }
  }

  /** Once this returns, the catalog has every statement that had ended. */
  synchronized void flush() {
    List<StatsCatalog.Sample> samples;
    synchronized (pending) {
      samples = List.copyOf(pending);
    }
    if (!samples.isEmpty()) {
      catalog.add(samples);
      synchronized (pending) {
        pending.subList(0, samples.size()).clear();
      }
    }
  }
}
