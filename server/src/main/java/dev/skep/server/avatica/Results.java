package dev.skep.server.avatica;

import static java.util.Objects.requireNonNullElse;

import dev.skep.jdbc.wire.ColumnDescription;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.server.metadata.SqlType;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An operation, and how much of it the client has been given. */
final class Results {
  /** Enough for a small result's end to travel with its rows, and so save a round trip. */
  private static final Duration LINGER = Duration.ofMillis(20);

  private static final int REPLY_BYTES = 1 << 20;

  private static final Map<SqlType, Integer> FIXED_SIZES =
      Map.of(
          SqlType.VOID,
          0,
          SqlType.BOOLEAN,
          1,
          SqlType.INTERVAL_YEAR_MONTH,
          11,
          SqlType.INTERVAL_DAY_TIME,
          29);

  private final Operation operation;
  private final long maxRows;
  private long rowsTaken;
  private int logTaken;
  private int warningsTaken;
  private boolean columnsTaken;

  /** A limit of zero or less is none. */
  Results(Operation operation, long maxRows) {
    this.operation = operation;
    this.maxRows = maxRows > 0 ? maxRows : Long.MAX_VALUE;
  }

  Operation operation() {
    return operation;
  }

  long maxRows() {
    return maxRows;
  }

  /** Whether its columns are known, after a short wait. Throws its failure. */
  boolean awaitReady() {
    boolean ready = operation.await(Caller.PATIENCE);
    Optional<SkepException> failure = operation.failure();
    if (failure.isPresent()) {
      throw failure.get();
    }
    return ready;
  }

  /** Up to that many rows and about a megabyte: those that come within a short wait. */
  synchronized List<Slice> take(long wanted) {
    List<Slice> slices = new ArrayList<>();
    long bytes = 0;
    Duration wait = Caller.PATIENCE;
    for (long left = wanted; left > 0 && bytes < REPLY_BYTES && !isDone(); ) {
      Optional<Slice> next = operation.next(left, wait);
      if (next.isEmpty()) {
        break;
      }
      slices.add(next.get());
      bytes += next.get().size();
      left -= next.get().rowCount();
      rowsTaken += next.get().rowCount();
      wait = slices.size() == 1 ? LINGER : Duration.ZERO;
    }
    return slices;
  }

  synchronized boolean isDone() {
    return rowsTaken >= maxRows || operation.isExhausted();
  }

  /** The columns the first time, and none after that. */
  synchronized List<ColumnDescription> takeColumns() {
    if (columnsTaken) {
      return List.of();
    }
    columnsTaken = true;
    return operation.columns().stream().map(Results::describe).toList();
  }

  synchronized List<String> takeLog() {
    List<String> lines = operation.log(logTaken);
    logTaken += lines.size();
    return lines;
  }

  synchronized List<String> takeWarnings() {
    List<String> all = operation.warnings();
    List<String> fresh = all.subList(warningsTaken, all.size());
    warningsTaken = all.size();
    return fresh;
  }

  /** With the sizes that Hive's driver reports. */
  private static ColumnDescription describe(ResultColumn column) {
    SqlType type = SqlType.of(column.type());
    int unbounded = FIXED_SIZES.getOrDefault(type, Integer.MAX_VALUE);
    int precision = requireNonNullElse(type.size(column.type()), unbounded);
    return new ColumnDescription(
        column.label(),
        column.type().baseName(),
        type.jdbcType(),
        precision,
        requireNonNullElse(type.scale(column.type()), 0));
  }
}
