package dev.skep.server;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skep.protocol.Posix;
import dev.skep.server.config.Installation;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the JVM's ahead-of-time caches for daemon and worker, by recording a {@link Rehearsal}. */
final class StartupCaches implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StartupCaches.class);
  private static final List<String> MODULES = List.of("server", "engine");
  private static final Duration LIMIT = Duration.ofMinutes(10);
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);

  private static final Duration POLL = Duration.ofMillis(20);

  private final Installation installation;
  private final Path folder;
  private final InstantSource clock;
  private @Nullable Process rehearsal;
  private boolean closed;

  StartupCaches(Installation installation, Path folder, InstantSource clock) {
    this.installation = installation;
    this.folder = folder;
    this.clock = clock;
  }

  /** Never fails: without caches, everything only starts more slowly. */
  void makeInBackground(BooleanSupplier busy) {
    Thread.ofPlatform()
        .name("startup-caches")
        .daemon()
        .start(
            () -> {
              try {
                make(busy);
              } catch (IOException | InterruptedException e) {
                LOG.info("No start-up caches were made: {}", e.toString());
              }
            });
  }

  /** Makes them, unless they are current, and pauses while the server is busy. */
  void make(BooleanSupplier busy) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    Files.setLastModifiedTime(folder, FileTime.from(clock.instant()));
    try (FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
        var _ = lock.lock()) {
      if (MODULES.stream().allMatch(module -> installation.startupCache(module).isPresent())) {
        return;
      }
      removeUnused();
      Path drafts = folder.resolve("drafts");
      Folders.delete(drafts);
      Instant began = clock.instant();
      rehearse(Files.createDirectory(drafts), busy);
      for (String module : MODULES) {
        // Dated at the beginning, so that a jar rebuilt meanwhile makes the cache stale.
        Path draft =
            Files.setLastModifiedTime(drafts.resolve(module + ".aot"), FileTime.from(began));
        Files.move(draft, folder.resolve(draft.getFileName()), StandardCopyOption.ATOMIC_MOVE);
      }
      Folders.delete(drafts);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (rehearsal != null && rehearsal.isAlive()) {
      Posix.killFamily(rehearsal.toHandle());
      rehearsal.destroyForcibly();
    }
  }

  private void rehearse(Path drafts, BooleanSupplier busy)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of("nice", "-n", "19", Installation.java().toString()));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(
            option ->
                option.matches("(--|-Xlog:disable|-XX:.Use|-Dskep\\.|-Djava\\.util\\.logging).*"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-XX:AOTCacheOutput=server.aot",
            "-cp",
            System.getProperty("java.class.path"),
            Rehearsal.class.getName()));
    Path log = folder.resolve("rehearsal.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(drafts.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // Its worker is not confined, so it gets none of this server's secrets.
    builder.environment().keySet().retainAll(List.of("PATH", "LANG", "LC_ALL", "LC_CTYPE"));
    Process process;
    synchronized (this) {
      if (closed) {
        throw new IOException("the server is stopping");
      }
      process = builder.start();
      rehearsal = process;
    }
    if (!waitFor(process, () -> busy.getAsBoolean() && Files.exists(drafts.resolve(Rehearsal.HOME)))
        || process.exitValue() != 0) {
      close();
      throw new IOException("the rehearsal did not finish; see " + log);
    }
  }

  /**
   * Whether the process ends in time, not counting its pauses. A low priority is not enough: Linux
   * may share the cores by session first, and each JVM here has its own.
   */
  static boolean waitFor(Process process, BooleanSupplier pause) throws InterruptedException {
    boolean paused = false;
    for (Duration left = LIMIT; left.isPositive(); left = paused ? left : left.minus(POLL)) {
      if (process.waitFor(POLL)) {
        return true;
      }
      if (pause.getAsBoolean() != paused) {
        paused = !paused;
        Posix.pauseFamily(process.toHandle(), paused);
      }
    }
    return false;
  }

  /** Removes the caches of other installations that no server has started from for long. */
  private void removeUnused() throws IOException {
    Instant cutoff = clock.instant().minus(KEPT_UNUSED);
    try (Stream<Path> others = Files.list(folder.resolve(".."))) {
      for (Path other : others.toList()) {
        if (Files.exists(other.resolve("rehearsal.log"))
            && Files.getLastModifiedTime(other).toInstant().isBefore(cutoff)) {
          Folders.delete(other);
        }
      }
    }
  }
}
