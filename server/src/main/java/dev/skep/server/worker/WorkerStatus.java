package dev.skep.server.worker;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A worker as an operator sees it.
 *
 * @param owner the user whose code it has held, and whom alone it serves
 * @param retiredAt and {@code reason} are null until it is retired
 */
public record WorkerStatus(
    long pid,
    State state,
    @Nullable String owner,
    Instant startedAt,
    long tasks,
    @Nullable Instant retiredAt,
    @Nullable String reason) {

  /** Where a worker stands. */
  public enum State {
    STARTING,
    IDLE,
    BUSY,
    RETIRED
  }

  /** Its resident memory in bytes. Empty once it has gone, and where the system is not Linux. */
  public Optional<Long> memory() {
    if (state == State.RETIRED) {
      return Optional.empty();
    }
    try {
      return Files.readAllLines(Path.of("/proc/" + pid + "/status"), StandardCharsets.ISO_8859_1)
          .stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .map(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
          .findFirst();
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
