package dev.skep.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.protocol.Folders;
import dev.skep.server.config.Addresses;
import dev.skep.server.config.Home;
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
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A server process with default settings, in a temporary home that goes when it is closed. */
public final class ScratchServer implements AutoCloseable {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(20);

  private final Path folder;
  private final Home home;
  private final Process process;
  private boolean awaited;

  private ScratchServer(Installation installation) throws IOException {
    folder = Files.createTempDirectory("skep-scratch");
    home = new Home(folder.resolve("home"));
    ProcessBuilder builder =
        new ProcessBuilder(
            installation.root().resolve("bin/skep").toString(),
            "server",
            "--home=" + home.root(),
            "--port=0",
            "--hive2-port=0");
    // The user's own settings may name a real catalog, which this one must not touch.
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("SKEP_"));
    environment.put("SKEP_CONF", Files.createDirectory(folder.resolve("conf")).toString());
    environment.put("SKEP_SKIP_BUILD", "1");
    environment.put("SKEP_CACHE", "off");
    process = builder.redirectError(folder.resolve("errors").toFile()).start();
  }

  /** It also stops when this process is interrupted. */
  public static ScratchServer start(Installation installation) throws IOException {
    ScratchServer server = new ScratchServer(installation);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    return server;
  }

  /** A folder for files that statements may read. */
  public Path folder() {
    return folder;
  }

  /** Waits until it is ready, and connects as its admin. */
  public Connection connect() throws IOException, SQLException {
    // It prints one line once it is ready.
    if (!awaited) {
      process.inputReader(UTF_8).readLine();
      awaited = true;
    }
    Optional<Addresses> ready = Addresses.read(home);
    if (ready.isEmpty()) {
      throw new IOException(
          "The server did not start: " + Files.readString(folder.resolve("errors")).strip());
    }
    return DriverManager.getConnection(
        "jdbc:skep://" + ready.get().host() + ":" + ready.get().port() + "/default",
        "admin",
        Files.readString(home.adminPassword()).strip());
  }

  @Override
  public synchronized void close() {
    List<ProcessHandle> workers = process.descendants().toList();
    process.destroy();
    process.onExit().completeOnTimeout(process, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS).join();
    process.destroyForcibly().onExit().join();
    workers.forEach(ProcessHandle::destroyForcibly);
    try {
      Folders.delete(folder);
    } catch (IOException e) {
      System.err.println("skep: cannot remove " + folder + ": " + e);
    }
  }
}
