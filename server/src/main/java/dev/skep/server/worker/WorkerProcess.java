package dev.skep.server.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skep.protocol.Posix;
import dev.skep.protocol.wire.CallMarks;
import java.io.IOException;
import java.io.Reader;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's process: its standard streams, its end, and what can be told of why it ended. */
final class WorkerProcess {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);
  private static final int TAIL_LENGTH = 8192;
  private static final Duration EXIT_WAIT = Duration.ofSeconds(5);
  private static final int KILLED = 128 + 9;
  private static final int ABORTED = 128 + 6;
  private static final int FAULTED = 128 + 11;

  private final Process process;
  private final Runnable killOffspring;
  private final long heap;
  private final Path marksFile;
  private final FileChannel marks;
  private final Thread drainer;
  private volatile String tail = "";
  private volatile Consumer<String> output = _ -> {};

  WorkerProcess(Process process, Runnable killOffspring, Path folder, long heap)
      throws IOException {
    this.process = process;
    this.killOffspring = killOffspring;
    this.heap = heap;
    this.marksFile = folder.resolve("calls");
    this.marks = FileChannel.open(marksFile, CREATE_NEW, READ, WRITE);
    this.drainer = Thread.ofPlatform().name("worker-output").daemon().start(this::drain);
  }

  long pid() {
    return process.pid();
  }

  Path marksFile() {
    return marksFile;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  void onExit(Runnable action) {
    var _ = process.onExit().thenRun(action);
  }

  /** Where to send what bypasses the worker's {@code System.out}: the JVM's and native output. */
  void sendOutputTo(Consumer<String> output) {
    this.output = output;
  }

  /** Writes a line to its standard input. */
  synchronized void tell(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** The functions that it is running, or was when it died. */
  List<String> functions() {
    try {
      return CallMarks.read(marks);
    } catch (IOException e) {
      return List.of();
    }
  }

  String lastOutput() {
    return tail.strip();
  }

  /** Gives it a moment to end and to say its last words. False if it lives on. */
  boolean awaitExit() {
    try {
      if (process.waitFor(EXIT_WAIT)) {
        drainer.join(Duration.ofMillis(500));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !process.isAlive();
  }

  /** Whether it has ended by SIGKILL. */
  boolean wasKilled() {
    return !process.isAlive() && process.exitValue() == KILLED;
  }

  /** Completes "Function f ..." or "The statement ...", once the worker's socket has failed. */
  String causeOfDeath() {
    if (!awaitExit()) {
      return "broke the worker's connection to the server";
    }
    int code = process.exitValue();
    if (tail.contains("Terminating due to java.lang.OutOfMemoryError")) {
      return "ran out of memory (OutOfMemoryError); a worker's heap is "
          + (heap >> 20)
          + " MiB (worker.heap)";
    }
    if (tail.contains("A shutdown hook did not end")) {
      return "made the worker exit (System.exit), and a shutdown hook did not end";
    }
    return switch (tail.contains("A fatal error has been detected by the Java Runtime")
        ? ABORTED
        : code) {
      case ABORTED, FAULTED -> "crashed the worker in native code";
      case KILLED ->
          "lost its worker, which was killed from outside, perhaps by the system for lack of memory";
      default -> "made the worker exit with code " + code + " (System.exit or Runtime.halt)";
    };
  }

  /** Kills it and all that it started. Does not wait. */
  void kill() {
    Posix.killFamily(process.toHandle());
    process.toHandle().destroyForcibly();
  }

  /** Kills it, and waits until it has gone. */
  void close() throws IOException, InterruptedException {
    kill();
    killOffspring.run();
    try (marks) {
      if (!process.waitFor(EXIT_WAIT)) {
        LOG.warn("Worker {} outlived its kill", pid());
      }
      process.getOutputStream().close();
    }
  }

  private void drain() {
    char[] buffer = new char[TAIL_LENGTH];
    try (Reader reader = process.inputReader(UTF_8)) {
      for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
        String text = new String(buffer, 0, count);
        String both = tail + text;
        tail = both.substring(Math.max(0, both.length() - TAIL_LENGTH));
        output.accept(text);
      }
    } catch (IOException e) {
      LOG.debug("The output of worker {} broke off", pid(), e);
    }
  }
}
