package dev.skep.engine.worker;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.regex.Pattern;

/** Finds threads that user code has left running. */
final class StrayThreads {
  /** Threads that the engine, the JDK and Hadoop keep for everyone. */
  private static final Pattern SHARED =
      Pattern.compile(
          "(skep-|process reaper|ForkJoinPool|VirtualThread|Keep-Alive|Cleaner-|Java2D |org\\.apache\\.hadoop\\.|IPC |LeaseRenewer|s3a-|Timer for 's3a).*");

  /** A virtual thread in a dump, other than those with which the JDK waits for sockets. */
  private static final Pattern VIRTUAL =
      Pattern.compile("(?m)^#\\d+ \"(?![\\w-]*Poller).*\" virtual");

  private final Set<Thread> own = Set.copyOf(platformThreads());

  Optional<String> find() {
    boolean hasHadVirtual = false;
    for (Thread thread : platformThreads()) {
      if (isStray(thread)) {
        return Optional.of("the statement left the thread '" + thread.getName() + "' running");
      }
      hasHadVirtual |= thread.getName().startsWith("VirtualThread");
    }
    return hasHadVirtual && hasVirtual()
        ? Optional.of("the statement left a virtual thread running")
        : Optional.empty();
  }

  /**
   * DuckDB's threads join the JVM as daemons; one that user code starts inherits that code's
   * loader.
   */
  private boolean isStray(Thread thread) {
    if (thread instanceof ForkJoinWorkerThread pooled) {
      return !pooled.getPool().isQuiescent();
    }
    ClassLoader loader = thread.getContextClassLoader();
    return !own.contains(thread)
        && !SHARED.matcher(thread.getName()).matches()
        && !(thread.isDaemon()
            && (loader == null || loader.equals(ClassLoader.getSystemClassLoader())));
  }

  /** Only a dump lists virtual threads. A worker that cannot make one is not trusted either. */
  private static boolean hasVirtual() {
    Path dump = Path.of(System.getProperty("java.io.tmpdir"), UUID.randomUUID().toString());
    try {
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpThreads(dump.toString(), ThreadDumpFormat.TEXT_PLAIN);
      String text = Files.readString(dump);
      Files.delete(dump);
      return VIRTUAL.matcher(text).find();
    } catch (IOException e) {
      return true;
    }
  }

  private static List<Thread> platformThreads() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[root.activeCount() + 16];
    return Arrays.asList(threads).subList(0, root.enumerate(threads));
  }
}
