package dev.skep.jdbc;

import dev.skep.jdbc.wire.Call;
import dev.skep.jdbc.wire.DriverReply;
import dev.skep.jdbc.wire.DriverRequest;
import dev.skep.rows.Batch;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a statement on the server, from its request to its last batch. */
final class Execution implements StatementMonitor {
  private final Link link;
  private final DriverRequest request;
  private final Consumer<String> warnings;
  private final Deque<byte[]> batches = new ArrayDeque<>();
  private final Queue<String> log = new ConcurrentLinkedDeque<>();
  private volatile double progress;
  private volatile boolean ready;
  private volatile boolean done;
  private volatile boolean cancelled;
  private @Nullable SQLException failure;

  Execution(Link link, DriverRequest request, Consumer<String> warnings) {
    this.link = link;
    this.request = request;
    this.warnings = warnings;
  }

  /** Starts it, and waits for the reply that has its first rows or its end. */
  DriverReply start() throws SQLException {
    DriverReply reply = send(request);
    while (!reply.ready) {
      reply = fetch();
    }
    ready = true;
    return reply;
  }

  /** The server stops at the batch that reaches this, and leaves the rest to the cursor. */
  long maxRows() {
    return request.maxRows == 0 ? Long.MAX_VALUE : request.maxRows;
  }

  /** Null at the end. */
  @Nullable Batch nextBatch() throws SQLException {
    // After a failure the rows must never seem to have simply ended.
    if (failure != null) {
      throw failure;
    }
    while (batches.isEmpty() && !done) {
      fetch();
    }
    return batches.isEmpty() ? null : new Batch(batches.remove());
  }

  /** Refuses further rows after a cancel, also those that have already arrived. */
  void checkNotCancelled() throws SQLException {
    if (cancelled) {
      release();
      throw Errors.of(Errors.CANCELLED, "Query was cancelled");
    }
  }

  void cancel() throws SQLException {
    cancelled = true;
    if (!done) {
      link.call(link.request(Call.CANCEL, request.statementId));
    }
  }

  /** Tells the server that no more rows are wanted. */
  void release() {
    if (done) {
      return;
    }
    cancelled = true;
    if (ready) {
      done = true;
    }
    try {
      link.call(link.request(ready ? Call.RELEASE : Call.CANCEL, request.statementId));
    } catch (SQLException ignored) {
      // The server drops the statement when its session ends.
    }
  }

  @Override
  public double progress() {
    return progress;
  }

  @Override
  public List<String> takeLog() {
    List<String> lines = new ArrayList<>();
    for (String line = log.poll(); line != null; line = log.poll()) {
      lines.add(line);
    }
    return lines;
  }

  private DriverReply fetch() throws SQLException {
    // A cancel is repeated here because it may have overtaken the statement's first request.
    if (cancelled || Thread.currentThread().isInterrupted()) {
      cancel();
    }
    return send(link.request(Call.FETCH, request.statementId));
  }

  private DriverReply send(DriverRequest next) throws SQLException {
    try {
      DriverReply reply = link.send(next, null, 0);
      done = reply.done || reply.failed();
      progress = reply.progress;
      log.addAll(reply.log);
      reply.warnings.forEach(warnings);
      batches.addAll(reply.batches);
      return Link.checked(reply);
    } catch (SQLException e) {
      failure = e;
      throw e;
    }
  }
}
