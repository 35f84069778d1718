package dev.skep.server.session;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.syntax.Script;
import dev.skep.server.syntax.ShellException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Runs the operator's script, as it is at that moment, in each new session. */
public record Hiverc(Path file) implements Consumer<Session> {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  @Override
  public void accept(Session session) {
    if (!Files.exists(file)) {
      return;
    }
    for (Script.Entry entry : read().entries()) {
      try (Operation operation = session.execute(entry.text(), List.of(), Duration.ZERO)) {
        operation.complete(LIMIT);
      } catch (SkepException e) {
        throw failure("Line %d: %s".formatted(entry.line(), e.detail()), e);
      }
    }
  }

  private Script read() {
    try {
      return Script.read(file);
    } catch (ShellException e) {
      throw failure(String.valueOf(e.getMessage()), e);
    }
  }

  private static SkepException failure(String reason, Exception cause) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "No session can start until the server's hiverc is mended. " + reason,
        cause);
  }
}
