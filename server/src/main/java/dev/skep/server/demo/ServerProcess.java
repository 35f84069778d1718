package dev.skep.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.server.config.Addresses;
import dev.skep.server.config.Home;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@code skep server} on free ports, in a temporary folder that goes when it is closed or this
 * process ends. The benchmarks and the black-box tests compile this file too, so it may import only
 * the JDK and the classes that their POMs list.
 */
public final class ServerProcess implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration POLL = Duration.ofMillis(10);

  private final Function<List<String>, ProcessBuilder> launcher;
  private final Duration stopLimit;
  private final Path folder;
  private final Home home;
  private @Nullable Process process;
  private Addresses addresses = new Addresses("", 0, 0, false);

  /**
   * @param launcher makes the {@code skep} command from its first arguments
   * @param stopLimit how long closing waits for an orderly stop
   */
  public ServerProcess(Function<List<String>, ProcessBuilder> launcher, Duration stopLimit)
      throws IOException {
    this.launcher = launcher;
    this.stopLimit = stopLimit;
    folder = Files.createTempDirectory("skep-scratch").toRealPath();
    home = new Home(folder.resolve("home"));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** The folder around the home, for files that statements may read. */
  public Path folder() {
    return folder;
  }

  public Home home() {
    return home;
  }

  /** Where it was last ready. */
  public Addresses addresses() {
    return addresses;
  }

  public Process process() {
    return Objects.requireNonNull(process, "The server was not started");
  }

  /** What it has printed, which may end within a character. */
  public String output() throws IOException {
    return new String(Files.readAllBytes(folder.resolve("output")), UTF_8);
  }

  /** Kills it if it runs, starts it on the same home and ports, and waits until it is ready. */
  public void restart() throws IOException {
    launch();
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    while (true) {
      if (Addresses.read(home).orElse(null) instanceof Addresses ready) {
        addresses = ready;
        return;
      }
      if (!process().isAlive() || System.nanoTime() - deadline > 0) {
        throw new IOException("The server did not start: " + output().strip());
      }
      try {
        Thread.sleep(POLL);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("Interrupted while the server started", e);
      }
    }
  }

  private synchronized void launch() throws IOException {
    kill();
    Files.deleteIfExists(home.addresses());
    List<String> arguments = new ArrayList<>(List.of("server", "--home", "" + home.root()));
    arguments.addAll(List.of("--port", "" + addresses.port()));
    arguments.addAll(List.of("--hive2-port", "" + addresses.hive2Port()));
    process =
        launcher
            .apply(arguments)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(folder.resolve("output").toFile()))
            .start();
  }

  /** Sends SIGKILL, and waits until the server is gone. */
  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  @Override
  public synchronized void close() {
    if (process instanceof Process server && server.isAlive()) {
      List<ProcessHandle> workers = server.descendants().toList();
      server.destroy();
      server.onExit().completeOnTimeout(server, stopLimit.toNanos(), TimeUnit.NANOSECONDS).join();
      kill();
      workers.forEach(ProcessHandle::destroyForcibly);
    }
    try {
      Folders.delete(folder);
    } catch (IOException e) {
      System.err.println("skep: cannot remove " + folder + ": " + e);
    }
  }
}
