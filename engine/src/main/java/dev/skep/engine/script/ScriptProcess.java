package dev.skep.engine.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** A running script, together with every process that it starts. */
final class ScriptProcess implements AutoCloseable {
  /** Inherited by all its processes, so that one which has left the tree is still found. */
  private static final String TAG_VARIABLE = "SKEP_SCRIPT_ID";

  private static final int TAIL_BYTES = 2048;
  private static final int LOGGED_BYTES = 64 << 10;
  private static final int KILL_ROUNDS = 20;

  /** How long the processes that outlive a script may keep its output open. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final String command;
  private final String tag = UUID.randomUUID().toString();
  private final Process process;
  private final Thread errorReader;
  private final Thread watcher;
  private final CountDownLatch outputEnded = new CountDownLatch(1);
  private final StringBuilder errorTail = new StringBuilder();
  private boolean killed;

  ScriptProcess(String command, StatementContext context) {
    this.command = command;
    ProcessBuilder builder = ScriptCommand.prepare(command, context);
    builder.environment().put(TAG_VARIABLE, tag);
    try {
      process = builder.start();
    } catch (IOException | IllegalArgumentException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "The script '%s' cannot be started: %s".formatted(command, e.getMessage()),
          e);
    }
    errorReader = DuckDb.startThread(this::readErrors);
    watcher = DuckDb.startThread(this::killWhatOutlivesIt);
  }

  OutputStream input() {
    return process.getOutputStream();
  }

  InputStream output() {
    return process.getInputStream();
  }

  /** Waits for the exit once its output has ended, and throws unless it succeeded. */
  void checkExit() {
    outputEnded.countDown();
    Uninterruptibles.joinUninterruptibly(watcher);
    if (process.exitValue() != 0) {
      Uninterruptibles.joinUninterruptibly(errorReader, GRACE);
      String tail;
      synchronized (errorTail) {
        tail = new String(errorTail.toString().getBytes(ISO_8859_1), UTF_8).strip();
      }
      throw new SkepException(
          ErrorCode.FUNCTION_FAILED,
          "The script '%s' ended with exit code %d.".formatted(command, process.exitValue())
              + (tail.isEmpty() ? "" : " The end of its standard error:\n" + tail));
    }
  }

  synchronized void kill() {
    // Repeated, since a process may fork while the others are being killed.
    for (int round = 0; !killed && round < KILL_ROUNDS; round++) {
      List<ProcessHandle> alive =
          Stream.concat(
                  round == 0 ? Stream.of(process.toHandle()) : Stream.empty(),
                  Stream.concat(
                      process.isAlive() ? process.descendants() : Stream.empty(),
                      ProcessHandle.allProcesses().filter(this::isTagged)))
              .filter(ProcessHandle::isAlive)
              .toList();
      alive.forEach(ProcessHandle::destroyForcibly);
      killed = alive.isEmpty();
    }
    killed = true;
  }

  @Override
  public void close() {
    outputEnded.countDown();
    kill();
    Uninterruptibles.joinUninterruptibly(watcher);
    Uninterruptibles.joinUninterruptibly(errorReader, GRACE);
  }

  private void killWhatOutlivesIt() {
    try {
      process.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    var _ = Uninterruptibles.awaitUninterruptibly(outputEnded, GRACE);
    kill();
  }

  /** Only Linux shows a process's environment, and only for the same user's. */
  private boolean isTagged(ProcessHandle other) {
    try {
      Path environment = Path.of("/proc", Long.toString(other.pid()), "environ");
      return Files.readString(environment, ISO_8859_1).contains(TAG_VARIABLE + "=" + tag);
    } catch (IOException e) {
      return false;
    }
  }

  /** Keeps the end for an error message, and passes the beginning to the statement's log. */
  private void readErrors() {
    byte[] bytes = new byte[8192];
    long total = 0;
    try (InputStream errors = process.getErrorStream()) {
      for (int count; (count = errors.read(bytes)) >= 0; total += count) {
        if (total < LOGGED_BYTES) {
          System.err.write(bytes, 0, count);
        }
        keep(new String(bytes, 0, count, ISO_8859_1));
      }
    } catch (IOException e) {
      keep("\n(the rest could not be read: " + e.getMessage() + ")");
    }
  }

  private void keep(String bytes) {
    synchronized (errorTail) {
      errorTail.append(bytes).delete(0, Math.max(0, errorTail.length() - TAIL_BYTES));
    }
  }
}
