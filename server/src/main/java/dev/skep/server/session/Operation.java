package dev.skep.server.session;

import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.rows.Batch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A statement, as a protocol sees it. Safe on any thread. */
public interface Operation extends AutoCloseable {
  /** A random UUID. */
  String id();

  Session session();

  String sql();

  OperationState state();

  Instant startedAt();

  Optional<Instant> endedAt();

  /**
   * Waits until there are rows to fetch or the statement has ended, and says whether that is so. A
   * large result ends only as it is fetched, so it may still fail after this.
   */
  boolean await(Duration timeout);

  /** Why it failed, was cancelled or timed out. */
  Optional<SkepException> failure();

  /** Known once {@link #await} has said yes. Empty if there is no result set. */
  List<ResultColumn> columns();

  /** The rows written; 0 for other statements. */
  long updateCount();

  /**
   * Waits until it has ended, has given that many rows or bytes, or has no room for more, and says
   * whether that is so.
   */
  boolean awaitRows(long rows, long bytes, Duration timeout);

  /**
   * The next rows, at least one; empty at the end or if none came in time. Throws the statement's
   * failure, if it has one.
   */
  Optional<Slice> next(long maxRows, Duration timeout);

  /** The next batch, for a reader that takes only whole ones. */
  default Optional<Batch> next(Duration timeout) {
    return next(Long.MAX_VALUE, timeout).map(Slice::batch);
  }

  /** Keeps the rows that are read from now on, as long as they take no more than this. */
  void keep(long bytes);

  /** Returns to the first row. False if the rows that were read have not all been kept. */
  boolean rewind();

  /** Whether the statement has finished well and every batch has been taken. */
  boolean isExhausted();

  /** Waits for its end and drops its rows. Throws if it fails, or is silent for that long. */
  default void complete(Duration patience) {
    while (!isExhausted()) {
      if (next(patience).isEmpty() && !isExhausted()) {
        throw new SkepException(
            ErrorCode.TIMED_OUT, "It did not end within " + patience.toSeconds() + " seconds");
      }
    }
  }

  List<String> warnings();

  /** The tables and views that it has named, also through views. */
  List<String> tables();

  /** The lines of its log, from that index on. */
  List<String> log(int from);

  /** From 0 to 1. */
  double progress();

  /** What the users' functions have done so far. */
  List<FunctionUse> profile();

  /** Ends the statement, unless it has ended or is committing. Does not wait. */
  void cancel();

  /** Cancels it in a user's name, which counts as a failure of the functions that are running. */
  void kill(String user);

  /** Waits until nothing works on the statement any more. */
  void awaitStopped(Duration timeout);

  /** Cancels the statement and drops its result. */
  @Override
  void close();
}
