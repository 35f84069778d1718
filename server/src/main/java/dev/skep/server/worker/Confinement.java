package dev.skep.server.worker;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.Posix;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import dev.skep.storage.PathPolicy;
import dev.skep.storage.PathPolicy.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What workers may touch, and starting a process under those rules. */
public final class Confinement {
  private static final Logger LOG = LoggerFactory.getLogger(Confinement.class);

  private final int version;
  private final boolean supervised;
  private final boolean trustDevelopers;
  private final PathPolicy policy;

  public Confinement(Settings settings, PathPolicy policy) {
    this.policy = policy;
    version = settings.get(WorkerSettings.CONFINE) ? Landlock.version() : 0;
    trustDevelopers = settings.get(WorkerSettings.TRUST_DEVELOPERS);
    supervised = version > 0 && canSupervise();
    if (!supervised) {
      LOG.warn(
          "Workers are {}",
          version == 0
              ? "not confined"
              : "confined in part: something else supervises their system calls");
    }
  }

  /** Refuses a developer where that role's code would have the server's own rights. */
  public void admit(User user) {
    if (user.role() == Role.DEVELOPER && !supervised && !trustDevelopers) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "the developer role is refused here, because this server cannot confine user code (that takes Landlock and seccomp, on Linux 5.13 or later). Its operator can accept the risk with "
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
      var listener = new AtomicInteger(-1);
      FutureTask<Process> launch =
          new FutureTask<>(
              () -> {
                Landlock.restrictThread(version, reach.rules());
                listener.set(Seccomp.restrictThread(version, supervised));
                try {
                  return builder.start();
                } catch (IOException e) {
                  if (supervised) {
                    Posix.call("close", listener.get(), 0, 0, 0, 0);
                  }
                  throw e;
                }
              });
      // The JDK waits for each process on a pooled thread. If the restricted thread had to create
      // that, it would share the worker's rules, and the worker could signal the daemon through it.
      new ProcessBuilder("/bin/sh", "-c", ":").start().waitFor();
      Thread.sleep(1);
      Thread launcher = Thread.ofPlatform().name("confined-launch").start(launch);
      launcher.join();
      Process process = outcome(launch);
      if (supervised) {
        Thread.ofPlatform()
            .name("supervisor")
            .daemon()
            .start(new Supervisor(listener.get(), process.pid(), reach));
      }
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

  /** A process has one supervisor at most, and some container runtimes and WSL put in their own. */
  private static boolean canSupervise() {
    return CompletableFuture.supplyAsync(
            () -> {
              try {
                return Posix.call(
                        "close", Seccomp.restrictThread(Landlock.SIGNAL_VERSION, true), 0, 0, 0, 0)
                    == 0;
              } catch (IOException _) {
                return false;
              }
            },
            Thread.ofPlatform()::start)
        .join();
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
