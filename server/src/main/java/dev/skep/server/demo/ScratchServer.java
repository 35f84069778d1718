package dev.skep.server.demo;

import dev.skep.server.config.Addresses;
import dev.skep.server.config.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A server process with default settings, in a temporary home that goes when it is closed. */
public final class ScratchServer implements AutoCloseable {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(20);

  private final Installation installation;
  private final ServerProcess server;

  private ScratchServer(Installation installation) throws IOException {
    this.installation = installation;
    server = new ServerProcess(this::command, STOP_LIMIT);
  }

  /** Returns once it is ready. It also stops when this process is interrupted. */
  public static ScratchServer start(Installation installation) throws IOException {
    ScratchServer scratch = new ScratchServer(installation);
    Files.createDirectory(scratch.conf());
    scratch.server.restart();
    return scratch;
  }

  private ProcessBuilder command(List<String> arguments) {
    ProcessBuilder builder = new ProcessBuilder(installation.root().resolve("bin/skep").toString());
    builder.command().addAll(arguments);
    // The user's own settings may name a real catalog, which this one must not touch.
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("SKEP_"));
    environment.put("SKEP_CONF", conf().toString());
    environment.put("SKEP_SKIP_BUILD", "1");
    environment.put("SKEP_CACHE", "off");
    return builder;
  }

  private Path conf() {
    return folder().resolve("conf");
  }

  /** A folder for files that statements may read. */
  public Path folder() {
    return server.folder();
  }

  /** Connects as its admin. */
  public Connection connect() throws IOException, SQLException {
    Addresses at = server.addresses();
    return DriverManager.getConnection(
        "jdbc:skep://" + at.host() + ":" + at.port() + "/default",
        "admin",
        Files.readString(server.home().adminPassword()).strip());
  }

  @Override
  public void close() {
    server.close();
  }
}
