package dev.skep.bench.catalog;

import static dev.skep.bench.catalog.Subject.check;
import static dev.skep.bench.catalog.Subject.execute;
import static dev.skep.bench.catalog.Subject.number;

import dev.skep.bench.ScratchServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;

/** Connecting, adding a jar, creating a function, calling it and closing leaves nothing behind. */
final class Cycles {
  private static final int WARM_UP = 30;
  private static final int SAMPLES = 5;
  private static final String CALL = "f('').tag";

  /** Of the daemon and its busiest worker; the disk is without logs. */
  private record Usage(long openFiles, long classes, long diskBytes) {
    Usage max(Usage other) {
      return new Usage(
          Math.max(openFiles, other.openFiles),
          Math.max(classes, other.classes),
          Math.max(diskBytes, other.diskBytes));
    }
  }

  private Cycles() {}

  static String run(Subject subject, int cycles) throws Exception {
    int tag = 0;
    while (tag < WARM_UP) {
      cycle(subject, tag++, CALL);
    }
    // The first sample loads the classes that sampling needs.
    Usage before = sample(subject, tag++).max(sample(subject, tag++));
    Usage peak = before;
    long nanos = 0;
    for (int i = 1; i <= cycles; i++) {
      long start = System.nanoTime();
      check(cycle(subject, tag, CALL) == tag++, "Another session's jar ran");
      nanos += System.nanoTime() - start;
      // A worker may retire on the way, which would hide a leak from one sample at the end.
      if (i % Math.max(1, cycles / SAMPLES) == 0) {
        peak = peak.max(sample(subject, tag++));
      }
    }
    String findings =
        "%d cycles of %.1f ms each: from %s to at most %s"
            .formatted(cycles, nanos / 1e6 / cycles, before, peak);
    // A leak costs a cycle at least a file, five classes or a jar. The JVM's own growth is less.
    long jarBytes = Files.size(subject.server().functionJar());
    check(peak.openFiles() - before.openFiles() < 20, findings);
    check(peak.classes() - before.classes() < 200, findings);
    check(peak.diskBytes() - before.diskBytes() < 20 * jarBytes, findings);
    return findings;
  }

  private static int cycle(Subject subject, int tag, String call) throws IOException, SQLException {
    Path jar = subject.jar(tag);
    try (Connection connection = subject.connect()) {
      execute(connection, "ADD JAR " + jar);
      execute(connection, "CREATE TEMPORARY FUNCTION f AS 'Tag'");
      return number(connection, "SELECT " + call);
    } finally {
      Files.delete(jar);
    }
  }

  private static Usage sample(Subject subject, int tag) throws IOException, SQLException {
    int classes = cycle(subject, tag, "f()");
    ProcessHandle daemon = subject.server().process();
    long openFiles =
        openFiles(daemon) + daemon.children().mapToLong(Cycles::openFiles).max().orElse(0);
    File home = subject.server().home().toFile();
    long disk =
        Stream.of("sessions", "store", "tmp")
                .mapToLong(name -> ScratchServer.size(new File(home, name)))
                .sum()
            + Stream.of(Objects.requireNonNull(new File(home, "workers").listFiles()))
                .mapToLong(ScratchServer::size)
                .max()
                .orElse(0);
    return new Usage(openFiles, classes, disk);
  }

  private static long openFiles(ProcessHandle process) {
    String[] files = new File("/proc/" + process.pid() + "/fd").list();
    return files == null ? 0 : files.length;
  }
}
