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
   * @param rows those that no earlier answer had
   * @param done whether the page has had all that it will be sent
   * @param more whether the result has further rows than those
   */
  record Answer(
      String id,
      OperationState state,
      double progress,
      List<ResultColumn> columns,
      List<List<@Nullable String>> rows,
      boolean done,
      boolean more,
      long updateCount,
      List<String> warnings,
      @Nullable String error) {}

  private final Operation operation;
  private final int limit;
  private long sentBytes;
  private int sent;
  private boolean more;

  private final AtomicBoolean wanted = new AtomicBoolean(true);

  Cursor(Operation operation, int limit) {
    this.operation = operation;
    this.limit = limit;
    operation.keep(Long.MAX_VALUE);
  }

  String id() {
    return operation.id();
  }

  /** Waits a little for news. */
  synchronized Answer poll() {
    wanted.set(true);
    List<List<@Nullable String>> rows = new ArrayList<>();
    String error = null;
    try {
      Optional<Batch> next =
          more || !operation.await(PATIENCE) ? Optional.empty() : operation.next(PATIENCE);
      while (next.isPresent()) {
        take(next.get(), rows);
        next = more ? Optional.empty() : operation.next(Duration.ZERO);
      }
      error = operation.failure().map(SkepException::detail).orElse(null);
    } catch (SkepException failure) {
      error = failure.detail();
    }
    boolean done = error != null || more || operation.isExhausted();
    return new Answer(
        id(),
        operation.state(),
        operation.progress(),
        operation.columns(),
        rows,
        done,
        more,
        operation.updateCount(),
        operation.warnings(),
        error);
  }

  private void take(Batch batch, List<List<@Nullable String>> rows) {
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

  /** Writes the whole result, which can be done once. Throws if the statement fails. */
  synchronized void download(OutputStream out) throws IOException {
    if (!operation.rewind()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "The first rows of this result are no longer kept. Run the statement again.");
    }
    operation.keep(0);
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
