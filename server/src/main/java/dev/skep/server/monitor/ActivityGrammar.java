package dev.skep.server.monitor;

import dev.skep.model.ResultColumn;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Role;
import dev.skep.server.statement.ProcessGrammar;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.worker.WorkerPool;
import dev.skep.server.worker.WorkerStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** SHOW QUERY HISTORY, TEXT, PROFILE and LOG, and SHOW WORKERS. */
final class ActivityGrammar implements Grammar {
  private static final List<ResultColumn> HISTORY =
      Command.layout(
          "query_id session_id user_name state started_at elapsed_ms:bigint progress:double query error");
  private static final List<ResultColumn> PROFILE =
      Command.layout(
          "function version:int calls:bigint null_results:bigint failures:bigint time_ms:double ns_per_call:bigint");
  private static final List<ResultColumn> WORKERS =
      Command.layout(
          "pid:bigint state reserved_for started_at tasks:bigint memory_bytes:bigint retired_at reason");

  private final History history;
  private final WorkerPool pool;

  ActivityGrammar(History history, WorkerPool pool) {
    this.history = history;
    this.pool = pool;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    Command command;
    if (tokens.accept("SHOW", "WORKERS")) {
      command =
          Command.query(
              Role.ADMIN, WORKERS, _ -> pool.status().stream().map(ActivityGrammar::row).toList());
    } else if (tokens.accept("SHOW", "QUERY", "HISTORY")) {
      command =
          Command.query(
              Role.READER,
              HISTORY,
              call ->
                  history.visibleTo(call.session().user()).stream()
                      .map(ActivityGrammar::row)
                      .toList());
    } else if (tokens.accept("SHOW", "QUERY", "PROFILE")) {
      String id = tokens.string();
      command =
          Command.query(
              Role.READER,
              PROFILE,
              call ->
                  history.find(call.session().user(), id).profile().stream()
                      .map(ActivityGrammar::row)
                      .toList());
    } else if (tokens.accept("SHOW", "QUERY", "TEXT")) {
      String id = tokens.string();
      command =
          Command.lines(
              Role.READER, "query", call -> List.of(history.find(call.session().user(), id).sql()));
    } else if (tokens.accept("SHOW", "QUERY", "LOG")) {
      String id = tokens.string();
      command = Command.lines(Role.READER, "log", call -> history.log(call.session().user(), id));
    } else {
      return Optional.empty();
    }
    tokens.expectEnd();
    return Optional.of(command);
  }

  private static Row row(Trace trace) {
    return Row.of(
        trace.id(),
        trace.sessionId(),
        trace.user(),
        trace.state(),
        seconds(trace.startedAt()),
        trace.elapsed().toMillis(),
        trace.progress(),
        ProcessGrammar.shorten(trace.sql()),
        trace.error());
  }

  private static Row row(FunctionUse use) {
    return Row.of(
        use.name(),
        use.version() == 0 ? null : Integer.valueOf(use.version()),
        use.calls(),
        use.nulls(),
        use.failures(),
        Math.round(use.nanos() / 1e3) / 1e3,
        use.calls() == 0 ? null : Long.valueOf(use.nanos() / use.calls()));
  }

  private static Row row(WorkerStatus worker) {
    return Row.of(
        worker.pid(),
        worker.state(),
        worker.owner(),
        seconds(worker.startedAt()),
        worker.tasks(),
        worker.memory().orElse(null),
        seconds(worker.retiredAt()),
        worker.reason());
  }

  private static @Nullable Instant seconds(@Nullable Instant time) {
    return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS);
  }
}
