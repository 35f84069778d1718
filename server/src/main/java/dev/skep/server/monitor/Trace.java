package dev.skep.server.monitor;

import com.google.common.base.Ascii;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.server.session.Operation;
import dev.skep.server.session.OperationState;
import dev.skep.server.statement.ProcessGrammar;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is shown of a statement, running or past. It holds none of the statement's own objects.
 *
 * @param log its end; empty while the statement itself can be asked
 */
record Trace(
    String id,
    String sessionId,
    String user,
    OperationState state,
    Instant startedAt,
    Duration elapsed,
    double progress,
    String sql,
    @Nullable String error,
    List<FunctionUse> profile,
    String log) {
  private static final int ERROR_LENGTH = 2000;
  private static final int LOG_LENGTH = 8192;

  static Trace open(Operation operation, Instant now) {
    return of(
        operation,
        operation.state(),
        operation.endedAt().orElse(now),
        operation.failure().orElse(null),
        "");
  }

  static Trace ended(Operation operation, @Nullable SkepException failure, Instant now) {
    String log = String.join("\n", operation.log(0));
    if (log.length() > LOG_LENGTH) {
      log = "(Earlier output was dropped.)\n" + log.substring(log.length() - LOG_LENGTH);
    }
    return of(
        operation, OperationState.after(failure), operation.endedAt().orElse(now), failure, log);
  }

  private static Trace of(
      Operation operation,
      OperationState state,
      Instant until,
      @Nullable SkepException failure,
      String log) {
    Optional<String> standIn = ProcessGrammar.standIn(operation.sql());
    // An error may quote its statement.
    String error =
        failure == null
            ? null
            : standIn.isPresent()
                ? failure.code().name()
                : Ascii.truncate(failure.detail(), ERROR_LENGTH, "...");
    return new Trace(
        operation.id(),
        operation.session().id(),
        operation.session().user().name(),
        state,
        operation.startedAt(),
        Duration.between(operation.startedAt(), until),
        state == OperationState.FINISHED ? 1 : operation.progress(),
        standIn.orElse(operation.sql()),
        error,
        operation.profile(),
        log);
  }
}
