package dev.skep.server.operation;

import static dev.skep.server.session.OperationState.CLOSED;
import static dev.skep.server.session.OperationState.FINISHED;
import static dev.skep.server.session.OperationState.QUEUED;
import static dev.skep.server.session.OperationState.RUNNING;
import static dev.skep.server.session.OperationState.STREAMING;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.Iterables;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.rows.Batch;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.session.Clearance;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Operation;
import dev.skep.server.session.OperationState;
import dev.skep.server.session.Session;
import dev.skep.server.session.Slice;
import dev.skep.server.worker.Results;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a statement's thread, which reports, meets its client, which waits and fetches. */
final class LiveOperation implements Operation, Invocation, Results {
  /** Most results end right after their first batch; saying both at once saves a round trip. */
  private static final Duration LAST_BATCH_WAIT = Duration.ofMillis(20);

  /** Other results free room in the spool without telling this one. */
  private static final Duration ROOM_WAIT = Duration.ofMillis(200);

  private final String id = UUID.randomUUID().toString();
  private final Session session;
  private final String sql;
  private final Map<String, String> overlay;
  private final InstantSource clock;
  private final Instant startedAt;
  private final Spool spool;
  private final Clearance clearance;
  private final Set<String> tables = new ConcurrentSkipListSet<>();
  private final CappedLines log = new CappedLines();
  private final CappedLines warnings = new CappedLines();
  private final List<Runnable> cancelActions = new ArrayList<>();
  private volatile OperationState state = RUNNING;
  private volatile List<ResultColumn> columns = List.of();
  private volatile long updateCount;
  private volatile double progress;
  private volatile List<FunctionUse> profile = List.of();
  private volatile Supplier<List<FunctionUse>> suspects = List::of;
  private volatile List<FunctionUse> blamed = List.of();
  private volatile Supplier<String> activity = () -> "";
  private volatile @Nullable SkepException failure;
  private volatile @Nullable Instant endedAt;
  private volatile @Nullable Instant blockedSince;
  private @Nullable SkepException stopReason;
  private boolean committing;
  private boolean announced;
  private boolean stopped;

  LiveOperation(
      Session session,
      String sql,
      Map<String, String> overlay,
      Spool spool,
      Clearance clearance,
      InstantSource clock) {
    this.clearance = clearance;
    this.session = session;
    this.sql = sql;
    this.overlay = overlay;
    this.spool = spool;
    this.clock = clock;
    this.startedAt = clock.instant();
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public String sql() {
    return sql;
  }

  @Override
  public Map<String, String> overlay() {
    return overlay;
  }

  @Override
  public Clearance clearance() {
    return clearance;
  }

  @Override
  public void noteTable(QualifiedName name) {
    tables.add(name.toString());
  }

  @Override
  public List<String> tables() {
    return List.copyOf(tables);
  }

  @Override
  public OperationState state() {
    return state;
  }

  @Override
  public Instant startedAt() {
    return startedAt;
  }

  @Override
  public Optional<Instant> endedAt() {
    return Optional.ofNullable(endedAt);
  }

  @Override
  public synchronized boolean await(Duration timeout) {
    session.touch();
    if (!waitUntil(() -> state == STREAMING || state.isEnded(), timeout)) {
      return false;
    }
    if (!announced) {
      announced = true;
      waitUntil(() -> state.isEnded(), LAST_BATCH_WAIT);
    }
    return true;
  }

  @Override
  public Optional<SkepException> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public List<ResultColumn> columns() {
    return columns;
  }

  @Override
  public void columns(List<ResultColumn> columns) {
    this.columns = columns;
  }

  @Override
  public long updateCount() {
    return updateCount;
  }

  @Override
  public void updateCount(long count) {
    updateCount = count;
  }

  @Override
  public double progress() {
    return state == FINISHED ? 1 : progress;
  }

  @Override
  public void progress(double fraction) {
    progress = fraction;
  }

  @Override
  public List<FunctionUse> profile() {
    if (blamed.isEmpty()) {
      return profile;
    }
    Map<String, FunctionUse> uses = new TreeMap<>();
    for (FunctionUse use : Iterables.concat(profile, blamed)) {
      uses.merge(
          use.name() + "@" + use.version(),
          use,
          (reported, other) -> reported.failures() > 0 ? reported : reported.plus(other));
    }
    return List.copyOf(uses.values());
  }

  @Override
  public void suspects(Supplier<List<FunctionUse>> running) {
    suspects = running;
  }

  @Override
  public void profile(List<FunctionUse> functions) {
    profile = functions;
  }

  @Override
  public synchronized boolean awaitRows(long rows, long bytes, Duration timeout) {
    session.touch();
    return waitUntil(() -> state.isEnded() || spool.isFilled(rows, bytes), timeout);
  }

  @Override
  public synchronized void keep(long bytes) {
    spool.keep(bytes);
  }

  @Override
  public synchronized boolean rewind() {
    return spool.rewind();
  }

  @Override
  public synchronized Optional<Slice> next(long maxRows, Duration timeout) {
    session.touch();
    waitUntil(() -> !spool.isEmpty() || state.isEnded(), timeout);
    checkCancelled();
    if (state == CLOSED) {
      throw new SkepException(ErrorCode.CANCELLED, "The statement was closed");
    }
    notifyAll();
    blockedSince = null;
    return spool.isEmpty() ? Optional.empty() : Optional.of(spool.take(maxRows));
  }

  @Override
  public synchronized void rows(Batch batch) {
    if (batch.rowCount() == 0 || state.isEnded()) {
      return;
    }
    spool.add(batch);
    become(STREAMING);
    notifyAll();
    while (!spool.settle()) {
      blockedSince = Objects.requireNonNullElseGet(blockedSince, clock::instant);
      pause(ROOM_WAIT.toNanos());
    }
    blockedSince = null;
  }

  @Override
  public boolean isStalled() {
    Instant since = blockedSince;
    return since != null && since.plus(spool.patience()).isBefore(clock.instant());
  }

  @Override
  public void giveWay() {
    stop(
        new SkepException(
            ErrorCode.LIMIT_EXCEEDED,
            "The query was stopped, because its rows went unread for longer than %s while another statement needed its worker. Run it again and read without long pauses, or write the result to a table"
                .formatted(ServerSettings.RESULT_STALL.name())));
  }

  @Override
  public synchronized boolean isExhausted() {
    return state == FINISHED && spool.isEmpty();
  }

  @Override
  public synchronized void waiting(boolean forWorker) {
    become(forWorker ? QUEUED : RUNNING);
  }

  @Override
  public List<String> warnings() {
    return warnings.from(0);
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
    log("WARN  : " + message);
  }

  @Override
  public List<String> log(int from) {
    return log.from(from);
  }

  @Override
  public void log(String text) {
    text.lines().forEach(log::add);
  }

  @Override
  public void checkCancelled() {
    SkepException ending = failure;
    if (ending != null) {
      throw ending;
    }
  }

  @Override
  public void onCancel(Runnable action) {
    synchronized (this) {
      if (stopReason == null) {
        cancelActions.add(action);
        return;
      }
    }
    action.run();
  }

  @Override
  public void describeActivity(Supplier<String> description) {
    activity = description;
  }

  @Override
  public void commit(Runnable change) {
    synchronized (this) {
      checkCancelled();
      committing = true;
    }
    change.run();
  }

  @Override
  public void cancel() {
    stop(new SkepException(ErrorCode.CANCELLED, "Query was cancelled"));
  }

  @Override
  public void kill(String user) {
    stop(
        new SkepException(
            ErrorCode.CANCELLED, "Query was cancelled: " + user + " killed it" + activity.get()),
        suspects.get());
  }

  void timeOut(Duration limit) {
    String time =
        limit.toMillis() % 1000 == 0 ? limit.toSeconds() + " seconds" : limit.toMillis() + " ms";
    stop(
        new SkepException(ErrorCode.TIMED_OUT, "Query timed out after " + time + activity.get()),
        suspects.get());
  }

  /** Called by the statement's thread, as the last thing that it does. */
  synchronized void finish(@Nullable SkepException outcome) {
    if (outcome == null) {
      become(FINISHED);
    } else {
      fail(outcome);
    }
    cancelActions.clear();
    stopped = true;
    if (state == CLOSED) {
      session.disown(this);
    }
    notifyAll();
  }

  @Override
  public synchronized void awaitStopped(Duration timeout) {
    waitUntil(() -> stopped, timeout);
  }

  @Override
  public void close() {
    if (!state.isEnded()) {
      cancel();
    }
    synchronized (this) {
      become(CLOSED);
      spool.clear();
      if (stopped) {
        session.disown(this);
      }
    }
  }

  private void stop(SkepException reason) {
    stop(reason, List.of());
  }

  /** A commit that has begun decides the outcome, so that a client is never told a wrong one. */
  private void stop(SkepException reason, List<FunctionUse> culprits) {
    List<Runnable> actions;
    synchronized (this) {
      if (state.isEnded() || stopReason != null) {
        return;
      }
      stopReason = reason;
      if (!committing) {
        blamed = culprits;
        fail(reason);
      }
      actions = List.copyOf(cancelActions);
    }
    actions.forEach(Runnable::run);
  }

  private void fail(SkepException reason) {
    if (!state.isEnded()) {
      failure = reason;
      spool.clear();
      become(OperationState.after(reason));
    }
  }

  private void become(OperationState next) {
    if (state.canBecome(next)) {
      state = next;
      if (next.isEnded()) {
        endedAt = endedAt == null ? clock.instant() : endedAt;
        notifyAll();
      }
    }
  }

  private boolean waitUntil(BooleanSupplier condition, Duration timeout) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long left = NANOSECONDS.convert(timeout) - (System.nanoTime() - start);
      if (left <= 0) {
        return false;
      }
      pause(left);
    }
    return true;
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private void pause(long nanoseconds) {
    try {
      NANOSECONDS.timedWait(this, nanoseconds);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SkepException(ErrorCode.CANCELLED, "The server is stopping", e);
    }
  }
}
