package dev.skep.server.operation;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.wire.Message.Work;
import dev.skep.server.config.Home;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Clearance;
import dev.skep.server.session.Command;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.HiveKeys;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Operations;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.session.User;
import dev.skep.server.statement.Variables;
import dev.skep.server.syntax.Parameter;
import dev.skep.server.syntax.Parameters;
import dev.skep.server.syntax.StatementText;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.timer.Timers;
import dev.skep.server.worker.WorkerTasks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * Runs each statement on a thread of its own: in the daemon if a grammar knows it, else in a
 * worker.
 */
public final class StatementRunner implements Operations, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StatementRunner.class);

  private static final Duration COLLECT_WAIT = Duration.ofSeconds(1);

  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("statement-", 1).daemon().factory());
  private final List<StatementObserver> observers = new CopyOnWriteArrayList<>();
  private final List<Grammar> grammars;
  private final Variables variables;
  private final WorkerTasks workers;
  private final Function<User, Clearance> clearances;
  private final Timers timers;
  private final InstantSource clock;
  private final Spool.Space space;
  private final long maxLength;
  private final int maxOpen;

  public StatementRunner(
      Settings settings,
      Home home,
      List<Grammar> grammars,
      Variables variables,
      WorkerTasks workers,
      Function<User, Clearance> clearances,
      Timers timers,
      InstantSource clock) {
    this.clearances = clearances;
    this.grammars = grammars;
    this.variables = variables;
    this.workers = workers;
    this.timers = timers;
    this.clock = clock;
    this.space =
        new Spool.Space(
            home.temporary(),
            new Spool.Budget(settings.get(ServerSettings.RESULT_MEMORY)),
            new Spool.Budget(settings.get(ServerSettings.RESULT_DISK)),
            settings.get(ServerSettings.RESULT_STALL));
    this.maxLength = settings.get(ServerSettings.STATEMENT_LENGTH);
    this.maxOpen = settings.get(ServerSettings.OPEN_STATEMENTS);
  }

  @Override
  public Operation execute(
      Session session,
      String sql,
      List<Parameter> parameters,
      Duration timeout,
      Map<String, String> overlay) {
    return start(
        session,
        sql,
        timeout,
        overlay,
        operation -> {
          String prepared = prepare(operation);
          String text = parameters.isEmpty() ? prepared : Parameters.splice(prepared, parameters);
          StatementText.checkLength(text, maxLength);
          parse(text)
              .ifPresentOrElse(
                  command -> run(operation, command, leadingWords(text)),
                  () -> workers.run(operation, new Work.Execute(text), operation));
        });
  }

  @Override
  public Operation execute(Session session, String title, Command command) {
    return start(
        session, title, Duration.ZERO, Map.of(), operation -> run(operation, command, title));
  }

  @Override
  public Operation describe(Session session, String sql) {
    return start(
        session,
        sql,
        Duration.ZERO,
        Map.of(),
        operation -> {
          String text = Parameters.spliceNulls(prepare(operation));
          parse(text)
              .ifPresentOrElse(
                  command -> operation.columns(command.columns()),
                  () -> workers.run(operation, new Work.Describe(text), operation));
        });
  }

  public void observe(StatementObserver observer) {
    observers.add(observer);
  }

  public boolean isAccepting() {
    return !threads.isShutdown();
  }

  /** Refuses new statements, and waits for the running ones to end and to be collected. */
  public void drain(Sessions sessions, Duration timeout) {
    threads.shutdown();
    Instant deadline = clock.instant().plus(timeout);
    while (clock.instant().isBefore(deadline) && isBusy(sessions)) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
  }

  /** Whether any statement runs, or has only just ended. */
  public boolean isBusy(Sessions sessions) {
    return sessions.all().stream()
        .flatMap(session -> session.operations().stream())
        .anyMatch(this::isWanted);
  }

  /** Whether it still runs, or its client may be about to ask for its outcome or its rows. */
  private boolean isWanted(Operation operation) {
    Instant recently = clock.instant().minus(COLLECT_WAIT);
    return operation.endedAt().map(recently::isBefore).orElse(true)
        || (!operation.isExhausted() && recently.isBefore(operation.session().lastUsed()));
  }

  @Override
  public void close() {
    threads.shutdown();
  }

  private Operation start(
      Session session,
      String sql,
      Duration timeout,
      Map<String, String> overlay,
      Consumer<LiveOperation> body) {
    if (session.operations().size() >= maxOpen) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "This session has "
              + maxOpen
              + " statements open ("
              + ServerSettings.OPEN_STATEMENTS.name()
              + "); close some");
    }
    LiveOperation operation =
        new LiveOperation(
            session, sql, overlay, new Spool(space), clearances.apply(session.user()), clock);
    session.adopt(operation);
    try {
      threads.execute(() -> carryOut(operation, timeout, body));
    } catch (RejectedExecutionException e) {
      operation.finish(new SkepException(ErrorCode.SESSION_LOST, "The server is stopping"));
    }
    return operation;
  }

  private void carryOut(LiveOperation operation, Duration timeout, Consumer<LiveOperation> body) {
    MDC.put("session", operation.session().id());
    MDC.put("statement", operation.id());
    Duration limit = timeLimit(operation, timeout);
    Future<?> deadline =
        limit.isZero() ? null : timers.after(limit, () -> operation.timeOut(limit));
    SkepException failure = null;
    try {
      body.accept(operation);
    } catch (Throwable thrown) {
      failure = SkepException.from(thrown);
    }
    try {
      for (StatementObserver observer : observers) {
        observer.ended(operation, operation.failure().orElse(failure));
      }
    } catch (RuntimeException e) {
      LOG.error("Could not record the statement", e);
    }
    operation.finish(failure);
    if (deadline != null) {
      deadline.cancel(false);
    }
    // Neither the text nor a user's error is logged: both may hold secrets.
    if (failure != null && failure.code() == ErrorCode.INTERNAL) {
      LOG.error("Internal error", failure);
    }
    if (LOG.isInfoEnabled()) {
      LOG.info(
          "Statement of {} ended after {} ms: {}",
          operation.session().user().name(),
          Duration.between(operation.startedAt(), clock.instant()).toMillis(),
          operation.failure().map(ending -> ending.code().name()).orElse("OK"));
    }
    MDC.clear();
  }

  /** The shorter of the client's and the session's. SET is exempt, so a limit can be lifted. */
  private static Duration timeLimit(LiveOperation operation, Duration requested) {
    String setting = operation.setting(HiveKeys.QUERY_TIMEOUT);
    if (setting == null || new Tokens(operation.sql()).acceptAny("SET", "RESET")) {
      return requested;
    }
    Duration own = HiveKeys.timeout(setting);
    return own.isZero() || (requested.isPositive() && requested.compareTo(own) < 0)
        ? requested
        : own;
  }

  private String prepare(LiveOperation operation) {
    String sql = operation.sql();
    StatementText.checkLength(sql, maxLength);
    String text = variables.substitute(operation, sql, maxLength);
    StatementText.checkComments(text);
    return StatementText.trim(text);
  }

  private Optional<Command> parse(String sql) {
    for (Grammar grammar : grammars) {
      Optional<Command> command = grammar.parse(new Tokens(sql));
      if (command.isPresent()) {
        return command;
      }
    }
    return Optional.empty();
  }

  private static void run(LiveOperation operation, Command command, String name) {
    operation.session().user().require(command.role(), name);
    operation.checkCancelled();
    List<Command.Row> rows = command.run(operation);
    operation.columns(command.columns());
    RowBatches.encode(command.columns(), rows, operation::rows);
  }

  private static String leadingWords(String sql) {
    Tokens tokens = new Tokens(sql);
    return (tokens.next() + " " + tokens.next()).strip().toUpperCase(Locale.ROOT);
  }
}
