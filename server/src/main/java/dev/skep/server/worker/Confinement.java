package dev.skep.server.worker;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.Installation;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import dev.skep.server.worker.Landlock.Access;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What workers may touch, and starting a process under those rules. */
public final class Confinement {
  private static final Logger LOG = LoggerFactory.getLogger(Confinement.class);
  private static final List<String> SYSTEM =
      List.of("/bin", "/boot", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr");
  private static final List<String> DEVICES =
      List.of("full", "null", "random", "shm", "urandom", "zero");
  private static final List<String> PRODUCT =
      List.of(
          ".git",
          ".mvn",
          "bin",
          "engine",
          "examples",
          "hive-lib",
          "jdbc",
          "jdbc-client",
          "lib",
          "pom.xml",
          "protocol",
          "registry",
          "rows",
          "s3",
          "server",
          "spark");
  private static final List<String> ACCOUNT_SECRETS =
      List.of(".aws", ".gnupg", ".netrc", ".pgpass", ".skep", ".ssh");

  private final int version;
  private final boolean trustDevelopers;
  private final Map<Path, Access> policy = new HashMap<>();

  /**
   * @param secrets paths outside the home and {@code conf} that are hidden too
   */
  public Confinement(Settings settings, Home home, Installation installation, List<Path> secrets)
      throws IOException {
    version = settings.get(WorkerSettings.CONFINE) ? Landlock.version() : 0;
    trustDevelopers = settings.get(WorkerSettings.TRUST_DEVELOPERS);
    if (version < Landlock.SIGNAL_VERSION) {
      LOG.warn(
          "Workers are {}",
          version == 0 ? "not confined" : "confined in part: they can send signals");
    }
    SYSTEM.forEach(path -> set(Path.of(path), Access.READ));
    set(Path.of(System.getProperty("java.home")), Access.READ);
    PRODUCT.forEach(name -> set(installation.root().resolve(name), Access.READ));
    SparkRequests.variable("SPARK_HOME").ifPresent(spark -> set(spark, Access.READ));
    installation.cache().ifPresent(cache -> set(cache, Access.READ));
    protectAccount(Path.of(System.getProperty("user.home")));
    set(Path.of("/dev"), Access.NONE);
    DEVICES.forEach(name -> set(Path.of("/dev", name), Access.WRITE));
    Stream.concat(
            secrets.stream(), settings.get(WorkerSettings.HIDDEN_PATHS).stream().map(Path::of))
        .forEach(path -> set(path, Access.NONE));
    set(installation.conf(), Access.NONE);
    set(installation.settingsFile(), Access.NONE);
    set(home.root(), Access.NONE);
    set(home.store(), Access.NONE);
    set(home.warehouse(), Access.READ_UNLISTED);
    set(Files.createDirectories(CatalogSettings.warehouse(settings, home)), Access.READ_UNLISTED);
    set(Files.createDirectories(home.external()), Access.WRITE);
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
    Map<Path, Access> own = new HashMap<>(policy);
    own.put(Reach.real(workerFolder), Access.WRITE);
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

  /** Start-up files and tools of the account are read-only, and its keys are hidden. */
  private void protectAccount(Path account) throws IOException {
    if (Files.isDirectory(account) && Files.isReadable(account)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(account, ".*")) {
        entries.forEach(
            entry ->
                set(
                    entry,
                    ACCOUNT_SECRETS.contains(entry.getFileName().toString())
                        ? Access.NONE
                        : Access.READ));
      }
    }
  }

  private void set(Path path, Access access) {
    policy.put(Reach.real(path), access);
  }
}
