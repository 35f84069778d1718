package dev.skep.server.worker;

import dev.skep.server.auth.Security;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.HiveSite;
import dev.skep.server.config.Home;
import dev.skep.server.config.Installation;
import dev.skep.server.config.Settings;
import dev.skep.storage.PathPolicy;
import dev.skep.storage.PathPolicy.Access;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The paths that a server protects from statements and from user code. */
public final class PathRules {
  private static final List<String> SYSTEM =
      List.of("/bin", "/boot", "/etc", "/lib", "/lib64", "/sbin", "/sys", "/usr");
  private static final List<String> DEVICES =
      List.of("full", "null", "random", "shm", "urandom", "zero");
  private static final String PRODUCT =
      ".git .mvn bin engine examples hive-lib jdbc jdbc-client lib model pom.xml protocol registry"
          + " rows s3 sdk server spark storage";
  private static final List<String> ACCOUNT_SECRETS =
      List.of(".aws", ".gnupg", ".netrc", ".pgpass", ".skep", ".ssh");

  private final Map<Path, Access> rules = new HashMap<>();

  private PathRules() {}

  public static PathPolicy of(Settings settings, Home home, Installation installation)
      throws IOException {
    var made = new PathRules();
    Path account = Path.of(System.getProperty("user.home"));
    if (settings.get(WorkerSettings.CONFINE)) {
      made.protectSystem(account);
    }
    made.protectProgram(installation);
    ACCOUNT_SECRETS.forEach(name -> made.set(account.resolve(name), Access.NONE));
    settings.get(WorkerSettings.HIDDEN_PATHS).forEach(path -> made.set(Path.of(path), Access.NONE));
    HiveSite.file(System.getenv()).ifPresent(file -> made.set(file, Access.NONE));
    Security.secretPaths(settings).forEach(path -> made.set(path, Access.NONE));
    Stream.of(installation.conf(), installation.settingsFile(), home.root(), home.store())
        .forEach(path -> made.set(path, Access.NONE));
    made.set(home.warehouse(), Access.READ_UNLISTED);
    made.set(
        Files.createDirectories(CatalogSettings.warehouse(settings, home)), Access.READ_UNLISTED);
    Path external = Files.createDirectories(home.external());
    made.set(external, Access.WRITE);
    return new PathPolicy(
        made.rules, external.toRealPath(), settings.get(CatalogSettings.WAREHOUSE).orElse(null));
  }

  /** The system's folders, and the account's start-up files and tools. */
  private void protectSystem(Path account) throws IOException {
    SYSTEM.forEach(path -> set(Path.of(path), Access.READ));
    if (Files.isDirectory(account) && Files.isReadable(account)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(account, ".*")) {
        for (Path entry : entries) {
          if (Files.exists(entry)) {
            set(entry, Access.READ);
          }
        }
      }
    }
    set(Path.of("/dev"), Access.NONE);
    DEVICES.forEach(name -> set(Path.of("/dev", name), Access.WRITE));
  }

  private void protectProgram(Installation installation) {
    // It shows a process its own environment and memory.
    set(Path.of("/proc"), Access.READ_BY_CODE);
    set(Path.of(System.getProperty("java.home")), Access.READ);
    Stream.of(PRODUCT.split(" "))
        .forEach(name -> set(installation.root().resolve(name), Access.READ));
    Stream.of("SPARK_HOME", "HADOOP_CONF_DIR", "YARN_CONF_DIR")
        .flatMap(name -> Installation.folderIn(name).stream())
        .forEach(folder -> set(folder, Access.READ));
    installation.cache().ifPresent(cache -> set(cache, Access.READ));
  }

  private void set(Path path, Access access) {
    rules.put(path.toAbsolutePath().normalize(), access);
  }
}
