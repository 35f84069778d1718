package dev.skep.server.worker;

import com.sun.management.OperatingSystemMXBean;
import dev.skep.server.config.Setting;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The size of the pool and the limits on each worker. What is unset follows the machine. */
public final class WorkerSettings {
  static final Setting<Optional<Integer>> MAX =
      Setting.integer("worker.max", 1, 1, 1024).optional();
  static final Setting<Integer> QUEUE = Setting.integer("worker.queue-size", 1000, 1, 100_000);
  static final Setting<Duration> IDLE_TIMEOUT = Setting.duration("worker.idle-timeout", "10m");
  static final Setting<Optional<Long>> HEAP = Setting.size("worker.heap", "").optional();
  static final Setting<Optional<Long>> ENGINE_MEMORY =
      Setting.size("worker.engine-memory", "").optional();
  static final Setting<Boolean> FIT_MEMORY = Setting.flag("worker.fit-memory", false);
  static final Setting<Optional<Long>> SPILL = Setting.size("worker.spill", "").optional();
  static final Setting<Optional<Integer>> THREADS =
      Setting.integer("worker.threads", 1, 1, 1024).optional();
  static final Setting<Boolean> RETRY = Setting.flag("worker.retry", false);
  static final Setting<String> JAVA_OPTIONS = Setting.text("worker.java-options", "");
  static final Setting<List<String>> ENVIRONMENT = Setting.list("worker.environment", "");
  static final Setting<String> PYTHON = Setting.text("worker.python", "python3");
  static final Setting<Long> PYTHON_MEMORY = Setting.size("worker.python-memory", "4GB");
  static final Setting<Boolean> CONFINE = Setting.flag("worker.confine", true);
  static final Setting<List<String>> HIDDEN_PATHS = Setting.list("worker.hidden-paths", "");
  public static final Setting<Boolean> TRUST_DEVELOPERS =
      Setting.flag("worker.allow-unconfined-developers", false);

  private static final long GIB = 1L << 30;

  private WorkerSettings() {}

  static int maxWorkers(Settings settings) {
    return settings
        .get(MAX)
        .orElseGet(() -> Math.clamp(memory() / GIB, 2, Math.clamp(2L * cores(), 8, 64)));
  }

  static long heap(Settings settings) {
    return atLeastMinimum(settings, HEAP)
        .orElseGet(() -> fitted(settings, Math.clamp(memory() / 8, GIB / 4, 16 * GIB)));
  }

  static long engineMemory(Settings settings) {
    return atLeastMinimum(settings, ENGINE_MEMORY)
        .orElseGet(() -> fitted(settings, Math.max(memory() / 4, GIB / 4)));
  }

  /**
   * The heap, and as much engine memory, with which all workers fit in memory at once. An eighth is
   * the daemon's heap, and each JVM needs about a quarter of a GiB besides.
   */
  static long fittingSize(long memory, int workers) {
    long perWorker = (memory - memory / 8 - GIB / 4) / workers - GIB / 4;
    return Math.max(perWorker / 2, GIB / 8);
  }

  private static long fitted(Settings settings, long usual) {
    return settings.get(FIT_MEMORY)
        ? Math.min(usual, fittingSize(memory(), maxWorkers(settings)))
        : usual;
  }

  static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }

  private static Optional<Long> atLeastMinimum(Settings settings, Setting<Optional<Long>> size) {
    Optional<Long> bytes = settings.get(size);
    if (bytes.isPresent() && bytes.get() < GIB / 8) {
      throw new StartupException("Malformed setting " + size.name() + ": expected at least 128MB");
    }
    return bytes;
  }

  /** Of the container, where there is one. */
  private static long memory() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getTotalMemorySize();
  }
}
