package dev.skep.server.worker;

import com.google.common.base.Suppliers;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionClass;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Message.Work;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.session.SparkSettings;
import dev.skep.server.timer.Timers;
import dev.skep.server.worker.Schedule.Claim;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Has work done by a worker: finds one, and tries another where that is safe and of use. */
public final class WorkerTasks implements Workers {
  /** Each costs a JVM's start, and only a file system in constant change needs several. */
  private static final int MAX_FRESH_STARTS = 8;

  private final WorkerPool pool;
  private final List<RequestHandlers> handlers;
  private final Timers timers;
  private final boolean retry;
  private final Supplier<List<FunctionInfo>> builtins =
      Suppliers.memoize(
          () -> report(new Errand(), new Work.ListBuiltins(), Message.Functions.class).functions());
  private final Supplier<Map<String, String>> defaults =
      Suppliers.memoize(
          () -> report(new Errand(), new Work.ListDefaults(), Message.Defaults.class).settings());

  public WorkerTasks(
      Settings settings, WorkerPool pool, List<RequestHandlers> handlers, Timers timers) {
    this.pool = pool;
    this.handlers = handlers;
    this.timers = timers;
    this.retry = settings.get(WorkerSettings.RETRY);
  }

  @Override
  public FunctionInfo inspect(Invocation invocation, FunctionDefinition function) {
    return report(invocation, new Work.Inspect(function), Message.Functions.class)
        .functions()
        .getFirst();
  }

  @Override
  public List<FunctionClass> survey(
      Invocation invocation, List<String> classNames, List<Resource> resources) {
    return report(invocation, new Work.Survey(classNames, resources), Message.Surveyed.class)
        .classes();
  }

  @Override
  public Message.Compiled compile(Invocation invocation, String java, List<Resource> resources) {
    return report(invocation, new Work.Compile(java, resources), Message.Compiled.class);
  }

  @Override
  public List<FunctionInfo> builtins() {
    return builtins.get();
  }

  @Override
  public Map<String, String> hiveDefaults() {
    return defaults.get();
  }

  /** A table's data columns, as its SerDe gives them now. */
  public List<TableColumn> columns(Invocation invocation, Table table) {
    return report(invocation, new Work.ReadColumns(table), Message.TableColumns.class).columns();
  }

  /** Returns when the work is done and its worker is free; throws its failure. */
  public void run(Invocation invocation, Work work, Results results) {
    var _ = attempt(invocation, work, results);
  }

  private <T extends Message> T report(Invocation invocation, Work work, Class<T> type) {
    return type.cast(Objects.requireNonNull(attempt(invocation, work, new Results() {}).report()));
  }

  private Exchange attempt(Invocation invocation, Work work, Results results) {
    SessionView view = viewOf(invocation);
    if (!(invocation instanceof Errand) && runsOwnCode(work, invocation.session(), view)) {
      invocation.clearance().requireOwnCode();
    }
    Set<Path> needed = new HashSet<>(NamedPaths.in(view));
    // Earlier attempts stay open, because a folder that one created is what the next must reach.
    List<Exchange> attempts = new ArrayList<>();
    boolean mayRetry = retry;
    try {
      while (true) {
        Worker worker = acquire(invocation, view, work, Set.copyOf(needed), results);
        Exchange exchange = new Exchange(worker, invocation, view, work, results, handlers, timers);
        attempts.add(exchange);
        Exchange.Ending ending = exchange.run();
        if (ending instanceof Exchange.Ending.OutOfReach(List<Path> paths)
            && attempts.size() < MAX_FRESH_STARTS) {
          needed.addAll(paths);
        } else if (ending instanceof Exchange.Ending.Died died
            && (died.beforeStart() || (mayRetry && exchange.isRepeatable()))
            && attempts.size() < MAX_FRESH_STARTS) {
          mayRetry &= died.beforeStart();
          if (!died.beforeStart()) {
            invocation.warn(died.failure().detail() + ". Trying again on a fresh worker");
          }
        } else {
          return conclude(exchange, ending, invocation);
        }
        exchange.giveUpWorker(pool);
      }
    } finally {
      for (Exchange exchange : attempts) {
        exchange.close();
        exchange.giveUpWorker(pool);
      }
    }
  }

  private Exchange conclude(Exchange exchange, Exchange.Ending ending, Invocation invocation) {
    switch (ending) {
      case Exchange.Ending.Done(Message.Failure failure) -> {
        if (failure != null) {
          List<Path> named = NamedPaths.in(failure.detail());
          pool.retireIdle(
              worker -> named.stream().anyMatch(worker.reach()::misses), Exchange.STALE);
          throw failure.toException();
        }
      }
      case Exchange.Ending.Died died -> {
        if (!exchange.hasCommitted()) {
          throw died.failure();
        }
        invocation.warn("The changes were committed. Afterwards: " + died.failure().detail());
      }
      case Exchange.Ending.OutOfReach(List<Path> paths) ->
          throw new SkepException(
              ErrorCode.INVALID_OPERATION, "A confined worker cannot reach " + paths);
    }
    return exchange;
  }

  private Worker acquire(
      Invocation invocation, SessionView view, Work work, Set<Path> needed, Results results) {
    invocation.checkCancelled();
    // A worker that is given a statement for Spark serves only that user's application from then
    // on.
    Map<String, String> application =
        work instanceof Work.Execute && view.runsOnSpark()
            ? SparkSettings.ofApplication(view)
            : null;
    Predicate<Worker> reaches = worker -> needed.stream().noneMatch(worker.reach()::misses);
    Claim<Worker> claim =
        new Claim<>(
            view.user(),
            view.id(),
            application != null || bringsCode(work, view),
            reaches.and(
                worker ->
                    worker.application() == null || worker.application().equals(application)));
    claim.results = results;
    claim.prefers = worker -> worker.application() != null;
    if (!needed.isEmpty()) {
      pool.retireIdle(reaches.negate(), Exchange.STALE);
    }
    pool.submit(claim);
    if (!claim.granted.isDone()) {
      results.waiting(true);
      invocation.onCancel(() -> pool.withdraw(claim));
    }
    try {
      Worker worker = claim.granted.join();
      if (application != null) {
        worker.drive(application);
      }
      return worker;
    } catch (CompletionException e) {
      throw SkepException.from(Objects.requireNonNullElse(e.getCause(), e));
    } finally {
      results.waiting(false);
    }
  }

  /**
   * Whether the worker is given code that no admin installed. A temporary function without a jar
   * counts too, since it may be another name for {@code reflect}.
   */
  private static boolean bringsCode(Work work, SessionView session) {
    return work instanceof Work.Inspect
        || work instanceof Work.Survey
        || work instanceof Work.Compile
        || !session.resources().isEmpty()
        || !session.functions().isEmpty();
  }

  /** Whether the user has chosen any of that code, or the class behind a file system. */
  private static boolean runsOwnCode(Work work, Session session, SessionView view) {
    // Only a temporary function has no version.
    return (view.mayRunCode()
            && (work instanceof Work.Survey
                || work instanceof Work.Compile
                || (work instanceof Work.Inspect(FunctionDefinition function)
                    && function.version() == 0
                    && !function.inSql())))
        || session.holdsOwnCode()
        || (session.owner().has(Role.DEVELOPER)
            && view.settings().keySet().stream()
                .anyMatch(
                    key ->
                        key.startsWith("fs.")
                            && (key.endsWith(".impl") || key.startsWith("fs.viewfs."))));
  }

  private SessionView viewOf(Invocation invocation) {
    if (invocation instanceof Errand) {
      return Worker.NO_SESSION;
    }
    Session session = invocation.session();
    session.state(Farewell.class, () -> new Farewell(pool, session.id()));
    return session.view(invocation.overlay());
  }

  /** Tells the workers when a session that used them closes. */
  private record Farewell(WorkerPool pool, String sessionId) implements AutoCloseable {
    @Override
    public void close() {
      pool.sessionClosed(sessionId);
    }
  }

  /** Work that the daemon wants for itself: it has no session, and no one cancels it. */
  private static final class Errand implements Invocation {
    @Override
    public String id() {
      return "";
    }

    @Override
    public Session session() {
      throw new IllegalStateException("This work has no session");
    }

    @Override
    public void warn(String message) {}

    @Override
    public void log(String text) {}

    @Override
    public void checkCancelled() {}

    @Override
    public void onCancel(Runnable action) {}
  }
}
