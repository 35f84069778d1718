package dev.skep.server.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.Properties;

/**
 * Where a running server listens. It writes this into its home once it is ready, for local tools.
 *
 * @param host a name under which this machine reaches it, as it would stand in a URL
 */
public record Addresses(String host, int port, int hive2Port, boolean tls) {
  /** Empty unless a server has become ready in that home, and is still alive. */
  public static Optional<Addresses> read(Home home) throws IOException {
    Properties file = new Properties();
    try {
      file.load(new StringReader(Files.readString(home.addresses())));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
    // A killed server leaves the file behind, and its port may be someone else's by now.
    if (ProcessHandle.of(Long.parseLong(file.getProperty("pid"))).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Addresses(
            file.getProperty("host"),
            Integer.parseInt(file.getProperty("port")),
            Integer.parseInt(file.getProperty("hive2.port")),
            Boolean.parseBoolean(file.getProperty("tls"))));
  }

  public void write(Home home) throws IOException {
    Path draft = home.temporary().resolve("server.address");
    Files.writeString(
        draft,
        "host=%s\nport=%s\nhive2.port=%s\ntls=%s\npid=%s\n"
            .formatted(host, port, hive2Port, tls, ProcessHandle.current().pid()));
    Files.move(draft, home.addresses(), StandardCopyOption.ATOMIC_MOVE);
  }
}
