package dev.skep.server.monitor;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Audit;
import dev.skep.server.operation.StatementObserver;
import dev.skep.server.session.Operation;
import dev.skep.server.syntax.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the audit log a line for each statement. Of its text, which may hold secrets, only the
 * first word goes there.
 */
public record StatementAudit(Audit audit) implements StatementObserver {
  @Override
  public void ended(Operation operation, @Nullable SkepException failure) {
    ErrorCode code = failure == null ? null : failure.code();
    String word = new Tokens(operation.sql()).next();
    String detail =
        "%s %s, session %s: %s"
            .formatted(
                code != ErrorCode.SYNTAX && word.matches("[a-zA-Z]{1,30}")
                    ? word.toUpperCase(Locale.ROOT)
                    : "statement",
                operation.id(),
                operation.session().id(),
                failure == null ? "OK" : code == ErrorCode.NOT_ALLOWED ? failure.detail() : code);
    List<String> functions =
        operation.profile().stream()
            .map(
                use ->
                    use.version() == 0 || use.name().endsWith("@" + use.version())
                        ? use.name()
                        : use.name() + "@" + use.version())
            .toList();
    audit.record(
        operation.session().user().name(),
        code == ErrorCode.NOT_ALLOWED ? "refusal" : "statement",
        detail,
        Map.of("tables", operation.tables(), "functions", functions));
  }
}
