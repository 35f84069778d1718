package dev.skep.server.worker;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import dev.skep.storage.PathPolicy;
import dev.skep.storage.PathPolicy.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What workers may touch, and starting a process under those rules. */
public final class Confinement {
  private static final Logger LOG = LoggerFactory.getLogger(Confinement.class);

  private final int version;
  private final boolean trustDevelopers;
  private final PathPolicy policy;

  public Confinement(Settings settings, PathPolicy policy) {
    this.policy = policy;
    version = settings.get(WorkerSettings.CONFINE) ? Landlock.version() : 0;
    trustDevelopers = settings.get(WorkerSettings.TRUST_DEVELOPERS);
    if (version < Landlock.SIGNAL_VERSION) {
      LOG.warn(
          "Workers are {}",
          version == 0 ? "not confined" : "confined in part: they can send signals");
    }
  }

  /** Refuses a developer where that role's code would have the server's own rights. */
  public void admit(User user) {
    if (user.role() == Role.DEVELOPER && version < Landlock.SIGNAL_VERSION && !trustDevelopers) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "the developer role is refused here, because this server cannot confine user code (that takes Landlock, on Linux 6.12 or later). Its operator can accept the risk with "
              + WorkerSettings.TRUST_DEVELOPERS.name()
              + "=true");
    }
  }

  /** What a worker with this folder, started now, can reach. */
  Reach reach(Path workerFolder) {
    Map<Path, Access> own = new HashMap<>(policy.rules());
    own.put(PathPolicy.real(workerFolder), Access.WRITE);
    return new Reach(version == 0 ? Map.of() : own);
  }

  /** Starts the process from a throwaway thread that has restricted itself. */
  synchronized Process start(ProcessBuilder builder, Reach reach)
      throws IOException, InterruptedException {
    if (version == 0) {
      return builder.start();
    }
    while (true) {
      FutureTask<Process> launch =
          new FutureTask<>(
              () -> {
                Landlock.restrictThread(version, reach.rules());
                if (version >= Landlock.SIGNAL_VERSION) {
                  Seccomp.restrictThread();
                }
                return builder.start();
              });
      // The JDK waits for each process on a pooled thread. If the restricted thread had to create
      // that, it would share the worker's rules, and the worker could signal the daemon through it.
      new ProcessBuilder("/bin/sh", "-c", ":").start().waitFor();
      Thread.sleep(1);
      Thread launcher = Thread.ofPlatform().name("confined-launch").start(launch);
      launcher.join();
      Process process = outcome(launch);
      if (Thread.getAllStackTraces().keySet().stream()
          .noneMatch(
              thread ->
                  thread.getName().startsWith("process reaper")
                      && thread.threadId() > launcher.threadId())) {
        return process;
      }
      process.destroyForcibly().waitFor();
    }
  }

  private static Process outcome(FutureTask<Process> launch)
      throws IOException, InterruptedException {
    try {
      return launch.get();
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    }
  }
}
