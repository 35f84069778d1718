package dev.skep.engine.duckdb;

import com.google.common.math.LongMath;
import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;

/** The connections of one statement: one for its query, and one for each stage's input. */
final class Connections implements AutoCloseable {
  private static final long TICK_MILLIS = 100;
  private static final int TICKS_PER_REPORT = 5;

  private static final int USUAL_KEY_BITS = 12;
  private static final int MAX_KEY_BITS = 18;

  /** Each thread sets up a whole array of groups, which pays only on a far larger input. */
  private static final int INPUT_BYTES_PER_GROUP = 512;

  private final DuckDb database;
  private final StatementContext context;
  private final Errors errors;
  private final DoubleConsumer progress;
  private final Future<?> ticks;
  private final Set<Long> busy = new HashSet<>();
  private final Set<Long> widened = ConcurrentHashMap.newKeySet();
  private final AtomicLong inputBytes = new AtomicLong();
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
    long groups = inputBytes.get() / database.threadCount() / INPUT_BYTES_PER_GROUP;
    int keyBits = Math.min(MAX_KEY_BITS, LongMath.log2(1 + groups, RoundingMode.FLOOR));
    if (keyBits > USUAL_KEY_BITS) {
      setKeyBits(connection, keyBits);
      widened.add(connection);
    }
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
    boolean wasWidened = widened.remove(connection);
    if (reusable) {
      if (wasWidened) {
        setKeyBits(connection, USUAL_KEY_BITS);
      }
      database.release(connection);
    } else {
      Api.DISCONNECT.destroy(connection);
    }
  }

  void expectInput(long bytes) {
    inputBytes.addAndGet(bytes);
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

  /** DuckDB groups by an array, with no hashing, where the keys' known range fits so many bits. */
  private static void setKeyBits(long connection, int bits) {
    Query.run(connection, "SET perfect_ht_threshold = " + bits, IllegalStateException::new);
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
