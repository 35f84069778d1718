package dev.skep.server.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The layout of the folder that holds all that a server stores. */
public record Home(Path root) {
  public Home {
    root = root.toAbsolutePath().normalize();
  }

  /** {@code $SKEP_HOME}, or else {@code ~/.skep}. */
  public static Home byDefault() {
    String named = System.getenv("SKEP_HOME");
    return new Home(
        named == null || named.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".skep")
            : Path.of(named));
  }

  /** Creates the folder, for its owner alone, unless it exists. Gives it with links resolved. */
  public Home created() throws IOException {
    Files.createDirectories(
        root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    return new Home(root.toRealPath());
  }

  public Path catalog() {
    return root.resolve("catalog.db");
  }

  /** Keeps room for the catalog on a full disk. */
  public Path reserve() {
    return root.resolve("catalog.reserve");
  }

  /** Resources by their SHA-256. */
  public Path store() {
    return root.resolve("store");
  }

  /** Managed tables' files. Workers may read these, but not list them. */
  public Path warehouse() {
    return root.resolve("warehouse");
  }

  /** External tables that name no location. Workers may read and write here. */
  public Path external() {
    return root.resolve("external");
  }

  /** The name by which the catalog knows this server's unfinished writes. */
  public Path identity() {
    return root.resolve("server.id");
  }

  /** A folder per session. Emptied at each start. */
  public Path sessions() {
    return root.resolve("sessions");
  }

  /** A folder per worker. Emptied at each start. */
  public Path workers() {
    return root.resolve("workers");
  }

  /** Spooled results, downloads and uploads. Emptied at each start. */
  public Path temporary() {
    return root.resolve("tmp");
  }

  /** Jars that the operator puts here become built-ins. */
  public Path functions() {
    return root.resolve("functions");
  }

  /** Where backups go by default, out of the reach of user code. */
  public Path backups() {
    return root.resolve("backups");
  }

  public Path logs() {
    return root.resolve("logs");
  }

  public Path adminPassword() {
    return root.resolve("admin.password");
  }

  /** The running server's public certificate, if it uses TLS. */
  public Path certificate() {
    return root.resolve("server.pem");
  }

  Path lock() {
    return root.resolve("lock");
  }

  public Path addresses() {
    return root.resolve("server.address");
  }
}
