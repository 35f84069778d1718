package dev.skep.server.monitor;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.registry.Catalog;
import dev.skep.server.operation.StatementRunner;
import dev.skep.server.worker.WorkerPool;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells why a new statement could not run now. */
final class Readiness implements Supplier<Optional<String>> {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final StatementRunner runner;
  private final WorkerPool pool;
  private final Catalog catalog;

  /** One at a time, so that probes do not pile up before a catalog that hangs. */
  private @Nullable FutureTask<Long> probe;

  Readiness(StatementRunner runner, WorkerPool pool, Catalog catalog) {
    this.runner = runner;
    this.pool = pool;
    this.catalog = catalog;
  }

  @Override
  public Optional<String> get() {
    if (!runner.isAccepting()) {
      return Optional.of("stopping");
    }
    if (!pool.canStartWorkers()) {
      return Optional.of("workers do not start");
    }
    try {
      Uninterruptibles.getUninterruptibly(probe(), PATIENCE);
      return Optional.empty();
    } catch (ExecutionException | TimeoutException _) {
      return Optional.of("the catalog does not answer");
    }
  }

  private synchronized Future<Long> probe() {
    if (probe == null || probe.isDone()) {
      probe = new FutureTask<>(catalog::revision);
      Thread.startVirtualThread(probe);
    }
    return probe;
  }
}
