package dev.skep.server.worker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.skep.protocol.Posix;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * On Linux, kills what a dead worker started, even processes that left its session and its tree.
 * They are known by a mark: a value for the limit on file locks, which the kernel does not apply,
 * but hands down through every fork and exec and shows in {@code /proc}. The killing is a shell's
 * job, so that it is also done when the daemon and its workers die together.
 */
final class Undertaker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Undertaker.class);
  private static final int RLIMIT_LOCKS = 10;
  private static final Duration LAST_ROUND = Duration.ofSeconds(5);

  /** A mark has nine digits for this server, and then nine for the worker. */
  private static final long BILLION = 1_000_000_000;

  private final long server = new SecureRandom().nextLong(BILLION / 10, BILLION);
  private final String folderPrefix = "skep" + server;
  private @Nullable Process shell;

  /** A new private folder with a short path, which goes with the daemon at the latest. */
  Path temporaryFolder() throws IOException {
    var _ = shell();
    return Files.createTempDirectory(folderPrefix);
  }

  /**
   * Marks a worker that has not yet started anything.
   *
   * @return kills whatever bears that mark, soon after it is run
   */
  Runnable mark(Process worker, int number) throws IOException {
    if (!Posix.isLinux()) {
      return () -> {};
    }
    long mark = server * BILLION + number % BILLION;
    try (Arena arena = Arena.ofConfined()) {
      long limits = arena.allocateFrom(JAVA_LONG, mark, mark).address();
      if (Posix.call("prlimit", worker.pid(), RLIMIT_LOCKS, limits, 0, 0) < 0 && worker.isAlive()) {
        LOG.warn("Scripts may outlive worker {}: `ulimit -x` is not unlimited", worker.pid());
      }
    }
    var _ = shell();
    return () -> bury(mark);
  }

  @Override
  public synchronized void close() throws IOException, InterruptedException {
    if (shell != null) {
      shell.getOutputStream().close();
      var _ = shell.waitFor(LAST_ROUND);
    }
  }

  private synchronized void bury(long mark) {
    try {
      Process running = shell();
      running.getOutputStream().write((mark + "\n").getBytes(UTF_8));
      running.getOutputStream().flush();
    } catch (IOException e) {
      LOG.warn("Could not look for the processes that a worker left", e);
    }
  }

  private synchronized Process shell() throws IOException {
    if (shell == null || !shell.isAlive()) {
      String script =
          Resources.toString(Resources.getResource(Undertaker.class, "undertaker.sh"), UTF_8);
      ProcessBuilder builder =
          new ProcessBuilder(
                  "/bin/sh",
                  "-c",
                  "eval \"$SCRIPT\"",
                  "skep-undertaker",
                  "" + server,
                  Path.of(System.getProperty("java.io.tmpdir"), folderPrefix).toString())
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.DISCARD);
      builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
      // Not on the command line, which would fill a listing of processes.
      builder.environment().put("SCRIPT", script);
      shell = builder.start();
    }
    return shell;
  }
}
