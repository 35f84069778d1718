package dev.skep.server.worker;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.wire.Wire;
import dev.skep.server.config.Settings;
import dev.skep.server.timer.Timers;
import dev.skep.server.worker.Schedule.Claim;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts, lends and retires workers as its {@link Schedule} says. */
public final class WorkerPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final Duration REFRESH = Duration.ofMinutes(1);
  private static final int FAILURES_TO_GIVE_UP = 3;

  /** A kill from outside says little about the next start, so it takes more of those. */
  private static final int KILLS_TO_GIVE_UP = 20;

  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);

  private final WorkerLauncher launcher;
  private final Timers timers;
  private final InstantSource clock;
  private final Schedule<Worker> schedule;
  private final Roster roster = new Roster();
  private final int queueSize;
  private final Set<Worker> warming = new HashSet<>();
  private final ExecutorService background =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .name("worker-pool")
              .daemon()
              .inheritInheritableThreadLocals(false)
              .factory());
  private int starting;
  private int failuresInARow;
  private Instant pausedUntil = Instant.MIN;
  private boolean closed;

  public WorkerPool(
      Settings settings, WorkerLauncher launcher, Timers timers, InstantSource clock) {
    this.launcher = launcher;
    this.timers = timers;
    this.clock = clock;
    this.queueSize = settings.get(WorkerSettings.QUEUE);
    this.schedule =
        new Schedule<>(
            WorkerSettings.maxWorkers(settings),
            WorkerSettings.cores(),
            settings.get(WorkerSettings.IDLE_TIMEOUT));
    advance();
    background.execute(Wire::warmUp);
    timers.every(Schedule.BRIEF, this::advance);
    timers.every(REFRESH, this::retireOutdated);
  }

  /** Queues a claim. Once it is granted, its worker must be given back or retired. */
  synchronized void submit(Claim<Worker> claim) {
    if (closed) {
      throw stopping();
    }
    List<Claim<Worker>> queue = schedule.queue();
    // A full queue still takes a user's first statement, so that no one can lock others out.
    if (queue.size() >= queueSize
        && queue.stream().anyMatch(other -> other.user.equals(claim.user))) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "The queue is full: all workers are busy and "
              + queue.size()
              + " statements are waiting ("
              + WorkerSettings.QUEUE.name()
              + "). Try again later");
    }
    queue.add(claim);
    advance();
  }

  /** Withdraws a claim, unless it has been granted. */
  synchronized void withdraw(Claim<Worker> claim) {
    if (schedule.queue().remove(claim)) {
      claim.granted.completeExceptionally(
          new SkepException(ErrorCode.CANCELLED, "Query was cancelled"));
    }
  }

  /** From now on, the worker serves only the user whose statement it is running. */
  synchronized void reserve(Worker worker) {
    schedule.reserve(worker);
  }

  synchronized void giveBack(Worker worker) {
    if (!worker.process().isAlive()) {
      retire(worker, "it died");
      return;
    }
    schedule.free(worker, clock.instant());
    advance();
  }

  synchronized void retire(Worker worker, String reason) {
    if (schedule.remove(worker)) {
      dispose(worker, reason);
      advance();
    }
  }

  /** Retires the idle workers that match. */
  synchronized void retireIdle(Predicate<Worker> unfit, String reason) {
    for (Worker worker : schedule.workers()) {
      if (unfit.test(worker) && schedule.removeIfIdle(worker)) {
        dispose(worker, reason);
      }
    }
    advance();
  }

  public synchronized List<WorkerStatus> status() {
    return roster.list(schedule);
  }

  public synchronized long retirements() {
    return roster.retirements();
  }

  /** False while workers keep failing to start. */
  public synchronized boolean canStartWorkers() {
    return failuresInARow < FAILURES_TO_GIVE_UP;
  }

  void sessionClosed(String sessionId) {
    List<Worker> workers;
    synchronized (this) {
      schedule.forget(sessionId);
      workers = schedule.workers();
    }
    workers.forEach(worker -> worker.release(sessionId));
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      failWaiting(stopping());
      warming.forEach(worker -> worker.process().kill());
      schedule.workers().forEach(worker -> retire(worker, "the server is stopping"));
    }
    background.close();
  }

  private synchronized void advance() {
    Instant now = clock.instant();
    if (closed || (now.isBefore(pausedUntil) && schedule.queue().isEmpty())) {
      return;
    }
    Schedule.Plan<Worker> plan = schedule.advance(now, starting);
    plan.retire().forEach(worker -> dispose(worker, "it was idle"));
    schedule.nextToGiveWay(now).ifPresent(stalled -> background.execute(stalled::giveWay));
    for (int i = 0; i < plan.start(); i++) {
      starting++;
      background.execute(this::start);
    }
  }

  /** For paths that only a function's own code names. */
  private void retireOutdated() {
    List<Worker> workers;
    synchronized (this) {
      workers = schedule.workers();
    }
    retireIdle(
        workers.stream().filter(worker -> worker.reach().isOutdated()).toList()::contains,
        Exchange.STALE);
  }

  private void dispose(Worker worker, String reason) {
    LOG.info("Retiring worker {}: {}", worker.process().pid(), reason);
    roster.retired(worker, clock.instant(), reason);
    background.execute(worker::close);
  }

  private void start() {
    Worker worker;
    try {
      worker = launcher.launch();
    } catch (IOException | InterruptedException | RuntimeException e) {
      startFailed(e.toString(), FAILURES_TO_GIVE_UP);
      return;
    }
    AtomicBoolean overdue = new AtomicBoolean();
    Future<?> deadline =
        timers.after(
            START_LIMIT,
            () -> {
              overdue.set(true);
              worker.process().kill();
            });
    try {
      beginWarming(worker);
      worker.awaitReady(launcher.temporaryFolder());
      if (isQueueEmpty()) {
        worker.exercise();
      }
      started(worker);
    } catch (IOException | RuntimeException e) {
      synchronized (this) {
        roster.retired(worker, clock.instant(), "it did not start; see the server's log");
      }
      worker.process().awaitExit();
      boolean fromOutside = worker.process().wasKilled() && !overdue.get();
      worker.close();
      String output = worker.process().lastOutput();
      if (fromOutside) {
        startFailed("it was killed, perhaps by the system for lack of memory", KILLS_TO_GIVE_UP);
      } else {
        startFailed(output.isEmpty() ? e.toString() : output, FAILURES_TO_GIVE_UP);
      }
    } finally {
      deadline.cancel(false);
      synchronized (this) {
        warming.remove(worker);
      }
    }
  }

  private synchronized boolean isQueueEmpty() {
    return schedule.queue().isEmpty();
  }

  private synchronized void beginWarming(Worker worker) {
    warming.add(worker);
    roster.launched(worker, clock.instant());
    if (closed) {
      worker.process().kill();
    }
  }

  private synchronized void started(Worker worker) {
    if (closed) {
      throw stopping();
    }
    LOG.info("Worker {} is ready", worker.process().pid());
    starting--;
    failuresInARow = 0;
    schedule.add(worker, clock.instant());
    worker.process().onExit(() -> retireIdle(worker::equals, "it died"));
    advance();
  }

  /** Waiting statements get another start, until that many have failed in a row. */
  private synchronized void startFailed(String cause, int limit) {
    starting--;
    if (!closed) {
      LOG.error("A worker did not start: {}", cause);
      if (++failuresInARow >= limit) {
        pausedUntil = clock.instant().plus(PAUSE_AFTER_FAILURE);
        failWaiting(new SkepException(ErrorCode.INTERNAL, "A worker did not start: " + cause));
      }
    }
  }

  private void failWaiting(SkepException failure) {
    schedule.queue().forEach(claim -> claim.granted.completeExceptionally(failure));
    schedule.queue().clear();
  }

  private static SkepException stopping() {
    return new SkepException(ErrorCode.SESSION_LOST, "The server is stopping");
  }
}
