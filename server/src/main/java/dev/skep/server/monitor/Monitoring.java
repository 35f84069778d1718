package dev.skep.server.monitor;

import com.google.common.base.Suppliers;
import dev.skep.registry.Catalog;
import dev.skep.registry.StatsCatalog;
import dev.skep.server.auth.Security;
import dev.skep.server.function.FunctionArea;
import dev.skep.server.http.Health;
import dev.skep.server.operation.StatementRunner;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Sessions;
import dev.skep.server.table.Catalogs;
import dev.skep.server.timer.Timers;
import dev.skep.server.worker.WorkerPool;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.eclipse.jetty.server.Handler;

/** The daemon's parts that watch statements and report on them, put together. */
public final class Monitoring implements AutoCloseable {
  private static final Duration FLUSH_PAUSE = Duration.ofSeconds(10);

  private final StatsRecorder recorder;
  private final List<Grammar> grammars;
  private final List<Handler> handlers;

  public Monitoring(
      Catalog catalog,
      Catalogs catalogs,
      FunctionArea functions,
      StatementRunner runner,
      Sessions sessions,
      WorkerPool pool,
      Security security,
      Timers timers,
      InstantSource clock) {
    StatsCatalog stats = new StatsCatalog(catalog);
    recorder = new StatsRecorder(stats, clock);
    History history = new History(sessions, clock);
    Tallies tallies = new Tallies(clock);
    List.of(recorder, history, tallies).forEach(runner::observe);
    timers.every(FLUSH_PAUSE, recorder::flush);
    timers.every(Duration.ofMinutes(10), () -> stats.compact(clock.instant()));
    grammars =
        List.of(
            new StatsGrammar(catalogs, stats, recorder, functions.catalog(), clock),
            new UsageGrammar(
                catalogs, stats, recorder, functions.catalog(), functions.dependents()),
            new ActivityGrammar(history, pool));
    handlers =
        List.of(
            new Health(new Readiness(runner, pool, catalog)),
            new MetricsHandler(
                security, Suppliers.memoize(() -> new Metrics(tallies, sessions, pool))));
  }

  public List<Grammar> grammars() {
    return grammars;
  }

  /** For the HTTP port. */
  public List<Handler> handlers() {
    return handlers;
  }

  @Override
  public void close() {
    recorder.flush();
  }
}
