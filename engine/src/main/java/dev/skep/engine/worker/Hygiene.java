package dev.skep.engine.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.protocol.Posix;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.joda.time.DateTimeZone;

/** Looks for what a statement has left behind in the JVM. A clean check takes microseconds. */
final class Hygiene {
  /** Time for threads and processes that were told to end to do so. */
  private static final int GRACE_STEPS = 20;

  private static final Duration GRACE_STEP = Duration.ofMillis(5);
  private static final Duration MEASURE_EVERY = Duration.ofMillis(200);
  private static final int MAX_OPEN_FILES = 2000;
  private static final long NATIVE_ALLOWANCE = 1L << 30;

  private final Map<Object, Object> properties = new HashMap<>(System.getProperties());
  private final Map<String, Object> globals = globals();
  private final StrayThreads threads = new StrayThreads();
  private final File witness;
  private final BooleanSupplier hasStrayProcess;
  private long measuredAt = System.nanoTime();

  Hygiene(BooleanSupplier hasStrayProcess) throws IOException {
    this.hasStrayProcess = hasStrayProcess;
    witness = File.createTempFile("worker", null);
  }

  /** What a statement has taken from later ones, if anything. It also holds for a Spark driver. */
  Optional<String> damage() {
    if (!FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid()) {
      return Optional.of("the statement closed a standard stream");
    }
    // A working folder that was deleted and made anew is not the process's own any more.
    return witness.exists() && witness.getParentFile().canWrite() && isWorkingFolderWhole()
        ? Optional.empty()
        : Optional.of("the statement removed or locked the worker's temporary files");
  }

  private static boolean isWorkingFolderWhole() {
    try {
      return Files.isWritable(Path.of("."))
          && Files.isSameFile(Path.of("."), Path.of("").toAbsolutePath());
    } catch (IOException e) {
      return false;
    }
  }

  /** Why this worker must not run another statement, if so. */
  Optional<String> leftovers() {
    return changedState()
        .or(() -> persisting(threads::find))
        .or(() -> persisting(this::childProcess))
        .or(Hygiene::heap)
        .or(this::nativeResources);
  }

  private Optional<String> changedState() {
    for (Map.Entry<String, Object> global : globals().entrySet()) {
      if (!global.getValue().equals(globals.get(global.getKey()))) {
        return Optional.of("the statement changed the JVM's " + global.getKey());
      }
    }
    if (properties.equals(System.getProperties())) {
      return Optional.empty();
    }
    return Optional.of(
        "the statement changed the JVM's system properties "
            + System.getProperties().keySet().stream()
                .filter(
                    key -> !Objects.equals(properties.get(key), System.getProperties().get(key)))
                .toList());
  }

  private static Map<String, Object> globals() {
    return Map.of(
        "default time zone",
        List.of(TimeZone.getDefault(), DateTimeZone.getDefault()),
        "default locale",
        List.of(
            Locale.getDefault(),
            Locale.getDefault(Locale.Category.FORMAT),
            Locale.getDefault(Locale.Category.DISPLAY)),
        "standard streams",
        Arrays.asList(System.in, System.out, System.err),
        "logging",
        Arrays.asList(List.of(Logger.getLogger("").getHandlers()), Logger.getLogger("").getLevel()),
        "handler of uncaught exceptions",
        Optional.ofNullable(Thread.getDefaultUncaughtExceptionHandler()));
  }

  private Optional<String> childProcess() {
    return hasStrayProcess.getAsBoolean()
        ? Optional.of("the statement left a process running")
        : Optional.empty();
  }

  private static Optional<String> heap() {
    Runtime runtime = Runtime.getRuntime();
    if (runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() / 2) {
      return Optional.empty();
    }
    System.gc();
    long kept = runtime.totalMemory() - runtime.freeMemory();
    return kept < runtime.maxMemory() * 2 / 5
        ? Optional.empty()
        : Optional.of("statements left " + (kept >> 20) + " MiB of the heap in use");
  }

  private Optional<String> nativeResources() {
    if (!Posix.isLinux() || System.nanoTime() - measuredAt < MEASURE_EVERY.toNanos()) {
      return Optional.empty();
    }
    measuredAt = System.nanoTime();
    String[] files = new File("/proc/self/fd").list();
    if (files != null && files.length > MAX_OPEN_FILES) {
      return Optional.of("statements left " + files.length + " files open");
    }
    long outsideHeap = residentBytes() - Runtime.getRuntime().totalMemory();
    return outsideHeap < NATIVE_ALLOWANCE + Long.getLong("skep.engine.memory", 0)
        ? Optional.empty()
        : Optional.of("statements left " + (outsideHeap >> 20) + " MiB of native memory in use");
  }

  private static long residentBytes() {
    try {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith("RssAnon:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
          .sum();
    } catch (IOException e) {
      return 0;
    }
  }

  private static Optional<String> persisting(Supplier<Optional<String>> check) {
    Optional<String> finding = check.get();
    for (int step = 0; step < GRACE_STEPS && finding.isPresent(); step++) {
      Uninterruptibles.sleepUninterruptibly(GRACE_STEP);
      finding = check.get();
    }
    return finding;
  }
}
