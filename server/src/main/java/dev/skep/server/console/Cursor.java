package dev.skep.server.console;

import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.rows.Batch;
import dev.skep.server.session.Operation;
import dev.skep.server.session.OperationState;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A statement that a page has started. The page is sent its first rows. Those are kept, so that a
 * download holds the whole result without running the statement again.
 */
final class Cursor implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMillis(400);
  private static final long MOST_BYTES = 16 << 20;

  /**
   * @param rows those that the page does not have yet
   * @param done whether the page has had all that it will be sent
   * @param more whether the result has further rows than those
   * @param quoted how many cells of the last download were given a leading quote
   */
  record Answer(
      String id,
      OperationState state,
      List<ResultColumn> columns,
      List<List<@Nullable String>> rows,
      boolean done,
      boolean more,
      long updateCount,
      long quoted,
      List<String> warnings,
      @Nullable String error) {}

  private final String ticket;
  private final Operation operation;
  private final int limit;
  private long sentBytes;
  private int sent;
  private boolean more;
  private boolean done;
  private long quoted;

  /** The rows that the page has not confirmed, since an answer may be lost on its way. */
  private final List<List<@Nullable String>> rows = new ArrayList<>();

  private final AtomicBoolean wanted = new AtomicBoolean(true);

  Cursor(String ticket, Operation operation, int limit) {
    this.ticket = ticket;
    this.operation = operation;
    this.limit = limit;
    operation.keep(Long.MAX_VALUE);
  }

  String id() {
    return operation.id();
  }

  String ticket() {
    return ticket;
  }

  /**
   * Waits a little for news.
   *
   * @param have how many rows the page has
   * @param drain whether to run the statement to its end, and drop the rows beyond the limit
   */
  synchronized Answer poll(int have, boolean drain) {
    wanted.set(true);
    if (have == sent) {
      rows.clear();
    }
    if (drain) {
      operation.keep(0);
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    String error = null;
    try {
      Optional<Batch> next =
          done || !operation.await(PATIENCE) ? Optional.empty() : operation.next(PATIENCE);
      while (next.isPresent()) {
        take(next.get());
        next =
            more && (!drain || System.nanoTime() - deadline > 0)
                ? Optional.empty()
                : operation.next(Duration.ZERO);
      }
      error = operation.failure().map(SkepException::detail).orElse(null);
    } catch (SkepException failure) {
      error = failure.detail();
    }
    done |= error != null || (more && !drain) || operation.isExhausted();
    return new Answer(
        id(),
        operation.state(),
        operation.columns(),
        List.copyOf(rows),
        done,
        more,
        operation.updateCount(),
        quoted,
        operation.warnings(),
        error);
  }

  private void take(Batch batch) {
    List<ResultColumn> columns = operation.columns();
    int taken = sentBytes > MOST_BYTES ? 0 : Math.min(batch.rowCount(), limit - sent);
    for (int row = 0; row < taken; row++) {
      List<@Nullable String> cells = new ArrayList<>();
      for (int column = 0; column < columns.size(); column++) {
        cells.add(CellText.of(batch, column, row, columns.get(column).type().kind()));
      }
      rows.add(cells);
    }
    sentBytes += batch.bytes().length;
    sent += taken;
    more = taken < batch.rowCount();
  }

  /** Writes the whole result. Throws if the statement fails. */
  synchronized void download(OutputStream out) throws IOException {
    if (!operation.rewind()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "The first rows of this result are no longer kept. Run the statement again.");
    }
    while (!operation.await(PATIENCE)) {
      wanted.set(true);
    }
    CsvWriter csv = new CsvWriter(out, operation.columns());

    while (!operation.isExhausted()) {
      wanted.set(true);
      Optional<Batch> next = operation.next(PATIENCE);
      if (next.isPresent()) {
        csv.write(next.get());
      }
    }
    quoted = csv.quoted();
  }

  /** Whether its page has not asked for it since this was last called. */
  boolean checkAbandoned() {
    return !wanted.getAndSet(false);
  }

  void cancel() {
    operation.cancel();
  }

  @Override
  public void close() {
    operation.close();
  }
}
