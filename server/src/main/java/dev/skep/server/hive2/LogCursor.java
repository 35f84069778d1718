package dev.skep.server.hive2;

import dev.skep.rows.Batch;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import dev.skep.server.operation.Operation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A client's place in an operation's log, which stands between Hive's first and last lines. They
 * give the id for KILL QUERY, and Beeline shows no progress until it has printed a line.
 */
final class LogCursor {
  private final Operation operation;
  private int position;

  LogCursor(Operation operation) {
    this.operation = operation;
  }

  synchronized Cursor.Page take(boolean fromStart, long maxLines) {
    List<String> lines = lines();
    int start = fromStart ? 0 : Math.min(position, lines.size());
    var builder = new BatchBuilder(List.of(Encoding.BYTES));
    lines.stream().skip(start).limit(maxLines).forEach(builder.column(0)::addString);
    Batch batch = builder.build();
    position = start + batch.rowCount();
    return new Cursor.Page(
        start, List.of(new Slice(batch, 0, batch.rowCount())), position < lines.size());
  }

  private List<String> lines() {
    Optional<Instant> end = operation.endedAt().filter(_ -> operation.failure().isEmpty());
    String command = "command(queryId=" + operation.id() + ")";
    List<String> lines = new ArrayList<>();
    lines.add("INFO  : Executing " + command);
    lines.addAll(operation.log(0));
    if (end.isPresent()) {
      double seconds = Duration.between(operation.startedAt(), end.get()).toMillis() / 1000.0;
      lines.add("INFO  : Completed executing " + command + "; Time taken: " + seconds + " seconds");
    }
    return lines;
  }
}
