package dev.skep.server.hive2;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.rows.Batch;
import dev.skep.server.session.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Cuts an operation's batches into the numbers of rows that a client asks for. */
final class Cursor {
  /** The most that one fetch gives, and that is read ahead. */
  private static final long WINDOW_BYTES = 8 << 20;

  /** A result up to this size is kept until it is closed, so that a client can read it again. */
  private static final long REWIND_BYTES = 1 << 20;

  /** Rows for a client, and how many came before them. */
  record Page(long offset, List<Slice> slices, boolean hasMore) {}

  private final Operation operation;
  private final List<Batch> held = new ArrayList<>();
  private int nextBatch;
  private int nextRow;
  private long position;
  private long rowsSeen;
  private long bytesSeen;
  private boolean canRewind = true;
  private boolean hasEnded;

  Cursor(Operation operation) {
    this.operation = operation;
  }

  /** Reads ahead for a while; true if the result has ended, or fills a fetch of that size. */
  synchronized boolean readAhead(int rows, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (rowsSeen < rows && bytesSeen < WINDOW_BYTES && !operation.isExhausted()) {
      if (!pull(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())))) {
        return operation.isExhausted();
      }
    }
    return true;
  }

  /**
   * Waits for the next rows. Clients take an empty page for the end, and some a short one, so only
   * its size in bytes cuts a page short.
   */
  synchronized Page take(long maxRows, Caller caller) {
    long offset = position;
    List<Slice> slices = new ArrayList<>();
    long bytes = 0;
    while (position - offset < maxRows && bytes < WINDOW_BYTES && awaitBatch(caller)) {
      Batch batch = held.get(nextBatch);
      int count = (int) Math.min(batch.rowCount() - nextRow, maxRows - (position - offset));
      slices.add(new Slice(batch, nextRow, nextRow + count));
      bytes += (long) batch.bytes().length * count / batch.rowCount();
      position += count;
      nextRow += count;
      if (nextRow == batch.rowCount()) {
        nextBatch++;
        nextRow = 0;
      }
    }
    if (bytesSeen > REWIND_BYTES && nextBatch > 0) {
      held.subList(0, nextBatch).clear();
      nextBatch = 0;
      canRewind = false;
    }
    hasEnded = position == rowsSeen && operation.isExhausted();
    return new Page(offset, slices, !hasEnded);
  }

  /** Drops all but the batch that is being read, once the operation is closed. */
  synchronized void shrink() {
    held.subList(0, nextBatch).clear();
    nextBatch = 0;
    held.subList(Math.min(1, held.size()), held.size()).clear();
  }

  /** After {@link #shrink}: one more row or the result's true end, if either is at hand. */
  synchronized Optional<Page> takeLate() {
    if (hasEnded) {
      return Optional.of(new Page(position, List.of(), false));
    }
    if (held.isEmpty() || nextRow == held.getFirst().rowCount()) {
      return Optional.empty();
    }
    var row = new Slice(held.getFirst(), nextRow, nextRow + 1);
    nextRow++;
    return Optional.of(new Page(position++, List.of(row), true));
  }

  synchronized void rewind() {
    if (!canRewind) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "returning to the first row of a result larger than 1 MB");
    }
    nextBatch = 0;
    nextRow = 0;
    position = 0;
    hasEnded = false;
  }

  private boolean awaitBatch(Caller caller) {
    while (nextBatch == held.size() && !pull(ThriftOperation.POLL)) {
      if (operation.isExhausted()) {
        return false;
      }
      caller.checkPresent(operation);
    }
    return true;
  }

  private boolean pull(Duration timeout) {
    Optional<Batch> next = operation.next(timeout);
    next.ifPresent(
        batch -> {
          held.add(batch);
          rowsSeen += batch.rowCount();
          bytesSeen += batch.bytes().length;
        });
    return next.isPresent();
  }
}
