package dev.skep.engine.duckdb;

import dev.skep.engine.StatementContext;
import dev.skep.protocol.ErrorCode;
import dev.skep.protocol.SkepException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;

/** The connections of one statement: one for its query, and one for each stage's input. */
final class Connections implements AutoCloseable {
  private static final long TICK_MILLIS = 100;
  private static final int TICKS_PER_REPORT = 5;

  private final DuckDb database;
  private final StatementContext context;
  private final Errors errors;
  private final DoubleConsumer progress;
  private final Future<?> ticks;
  private final Set<Long> busy = new HashSet<>();
  private long outermost;
  private int tickCount;
  private volatile boolean stopped;

  Connections(DuckDb database, StatementContext context, Errors errors, DoubleConsumer progress) {
    this.database = database;
    this.context = context;
    this.errors = errors;
    this.progress = progress;
    this.ticks =
        database
            .timer()
            .scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /**
   * @param isOutermost whether its progress is the statement's
   */
  long borrow(boolean isOutermost) {
    checkStopped();
    long connection = database.borrow();
    synchronized (this) {
      busy.add(connection);
      if (isOutermost) {
        outermost = connection;
      }
    }
    return connection;
  }

  void release(long connection, boolean reusable) {
    synchronized (this) {
      busy.remove(connection);
      if (outermost == connection) {
        outermost = 0;
      }
    }
    if (reusable) {
      database.release(connection);
    } else {
      Api.DISCONNECT.destroy(connection);
    }
  }

  /** Interrupts every query, and refuses any further one. */
  synchronized void stop() {
    stopped = true;
    busy.forEach(Api.INTERRUPT::call);
  }

  boolean isStopped() {
    return stopped;
  }

  void checkStopped() {
    if (stopped) {
      context.checkCancelled();
      throw new SkepException(ErrorCode.CANCELLED, "The statement has ended");
    }
  }

  SkepException failure(String message) {
    checkStopped();
    return errors.explain(message);
  }

  @Override
  public void close() {
    ticks.cancel(false);
  }

  private void tick() {
    if (stopped) {
      // A query that was only about to begin has cleared the first interrupt.
      stop();
    } else if (++tickCount % TICKS_PER_REPORT == 0) {
      double percent = percentDone();
      if (percent >= 0) {
        progress.accept(Math.min(percent / 100, 1));
      }
    }
  }

  private synchronized double percentDone() {
    return outermost == 0 ? -1 : Api.progress(outermost);
  }
}
