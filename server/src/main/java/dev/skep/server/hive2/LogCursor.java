package dev.skep.server.hive2;

import dev.skep.rows.Batch;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Slice;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An operation's log, with the lines on its id, progress and end that Hive's users expect. */
final class LogCursor {
  private final Operation operation;
  private final List<String> lines = new ArrayList<>();
  private int linesCopied;
  private long percentShown;
  private boolean isComplete;
  private int position;

  LogCursor(Operation operation) {
    this.operation = operation;
  }

  synchronized Page take(boolean fromStart, long maxLines) {
    if (lines.isEmpty()) {
      lines.add("INFO  : Executing " + command());
    }
    catchUp();
    int start = fromStart ? 0 : position;
    var builder = new BatchBuilder(List.of(Encoding.BYTES));
    lines.stream().skip(start).limit(maxLines).forEach(builder.column(0)::addString);
    Batch batch = builder.build();
    position = start + batch.rowCount();
    return new Page(start, List.of(new Slice(batch, 0, batch.rowCount())), position < lines.size());
  }

  private void catchUp() {
    Optional<Instant> end = operation.endedAt();
    List<String> news = operation.log(linesCopied);
    lines.addAll(news);
    linesCopied += news.size();
    long percent = (long) (operation.progress() * 100);
    if (end.isEmpty() && percent > percentShown) {
      percentShown = percent;
      lines.add("INFO  : Progress: " + percent + "%");
    } else if (end.isPresent() && operation.failure().isEmpty() && !isComplete) {
      isComplete = true;
      double seconds = Duration.between(operation.startedAt(), end.get()).toMillis() / 1000.0;
      lines.add(
          "INFO  : Completed executing " + command() + "; Time taken: " + seconds + " seconds");
    }
  }

  private String command() {
    return "command(queryId=" + operation.id() + ")";
  }
}
