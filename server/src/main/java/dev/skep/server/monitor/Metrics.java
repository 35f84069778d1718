package dev.skep.server.monitor;

import dev.skep.protocol.function.FunctionUse;
import dev.skep.server.session.OperationState;
import dev.skep.server.session.Sessions;
import dev.skep.server.worker.WorkerPool;
import dev.skep.server.worker.WorkerStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The server's state in Prometheus's text format. */
final class Metrics {
  private static final Duration[] BUCKETS =
      Stream.of(5, 25, 100, 250, 1000, 5000, 30_000, 120_000, 600_000)
          .map(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Tallies tallies;
  private final Map<Tallies.Key, List<Meter>> functionMeters = new HashMap<>();
  private Map<Tallies.Key, FunctionUse> functions = Map.of();

  Metrics(Tallies tallies, Sessions sessions, WorkerPool pool) {
    this.tallies = tallies;
    List.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
    addStatements(sessions);
    addWorkers(pool);
  }

  synchronized String scrape() {
    functions = tallies.functions();
    for (Tallies.Key key : List.copyOf(functionMeters.keySet())) {
      if (!functions.containsKey(key)) {
        Objects.requireNonNull(functionMeters.remove(key)).forEach(registry::remove);
      }
    }
    functions.keySet().forEach(key -> functionMeters.computeIfAbsent(key, this::addFunction));
    return registry.scrape();
  }

  private void addStatements(Sessions sessions) {
    Gauge.builder("skep.sessions", () -> sessions.all().size())
        .description("Open sessions")
        .register(registry);
    for (OperationState state : OperationState.values()) {
      if (!state.isEnded()) {
        Gauge.builder(
                "skep.statements.active",
                () ->
                    sessions.all().stream()
                        .flatMap(session -> session.operations().stream())
                        .filter(operation -> operation.state() == state)
                        .count())
            .description("Statements that have not ended")
            .tag("state", label(state))
            .register(registry);
      } else if (state != OperationState.CLOSED) {
        FunctionCounter.builder("skep.statements", tallies.statements(state), LongAdder::sum)
            .description("Statements that have ended")
            .tag("outcome", label(state))
            .register(registry);
      }
    }
    Timer durations =
        Timer.builder("skep.statement.duration")
            .description("From a statement's arrival to its end")
            .serviceLevelObjectives(BUCKETS)
            .register(registry);
    tallies.sendDurationsTo(durations::record);
  }

  private void addWorkers(WorkerPool pool) {
    for (WorkerStatus.State state : WorkerStatus.State.values()) {
      if (state != WorkerStatus.State.RETIRED) {
        Gauge.builder(
                "skep.workers",
                () -> pool.status().stream().filter(worker -> worker.state() == state).count())
            .description("Worker processes")
            .tag("state", label(state))
            .register(registry);
      }
    }
    Gauge.builder(
            "skep.workers.memory",
            () -> pool.status().stream().mapToLong(worker -> worker.memory().orElse(0L)).sum())
        .description("Resident memory of all workers")
        .baseUnit("bytes")
        .register(registry);
    FunctionCounter.builder("skep.workers.retired", pool, WorkerPool::retirements)
        .description("Workers retired")
        .register(registry);
  }

  private List<Meter> addFunction(Tallies.Key key) {
    return List.of(
        counter(key, "calls", "Rows given to the function", FunctionUse::calls),
        counter(
            key, "seconds", "Time in the function, summed over threads", use -> use.nanos() / 1e9),
        counter(key, "nulls", "NULL results of the function", FunctionUse::nulls),
        counter(key, "failures", "Statements that the function failed", FunctionUse::failures));
  }

  private Meter counter(
      Tallies.Key key, String name, String description, ToDoubleFunction<FunctionUse> count) {
    return FunctionCounter.builder(
            "skep.function." + name,
            this,
            self -> count.applyAsDouble(Objects.requireNonNull(self.functions.get(key))))
        .description(description)
        .tags("function", key.function(), "version", String.valueOf(key.version()))
        .register(registry);
  }

  private static String label(Enum<?> state) {
    return state.name().toLowerCase(Locale.ROOT);
  }
}
