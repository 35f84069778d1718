package dev.skep.tests;

import dev.skep.server.demo.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A real {@code bin/skep server} in a scratch home, on free ports. */
public final class SkepServer implements AutoCloseable {
  private static SkepServer shared;

  private final ServerProcess server;
  private final AtomicInteger databases = new AtomicInteger();

  private SkepServer(Consumer<ProcessBuilder> launch, String... arguments) throws IOException {
    server =
        new ServerProcess(
            first -> {
              ProcessBuilder builder = Project.skep(first);
              builder.command().addAll(List.of(arguments));
              launch.accept(builder);
              return builder;
            },
            Duration.ZERO);
    // Now, because a folder that appears beside the home later has the idle workers replaced.
    Files.createDirectory(server.folder().resolve("files"));
  }

  /** The server without passwords that all tests share. Do not close it. */
  public static synchronized SkepServer shared() {
    if (shared == null) {
      shared = start("--no-auth");
    }
    return shared;
  }

  /** A server of one's own. Without {@code --no-auth} it asks for passwords. */
  public static SkepServer start(String... arguments) {
    try {
      SkepServer server = new SkepServer(_ -> {}, arguments);
      server.restart();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A server of one's own, with this folder in the place of {@code conf}. */
  public static SkepServer start(Path conf, String... arguments) throws IOException {
    SkepServer server =
        unstarted(builder -> builder.environment().put("SKEP_CONF", conf.toString()), arguments);
    server.restart();
    return server;
  }

  /** One that waits for {@link #restart}, and whose command {@code launch} may change first. */
  public static SkepServer unstarted(Consumer<ProcessBuilder> launch, String... arguments)
      throws IOException {
    return new SkepServer(launch, arguments);
  }

  public Path home() {
    return server.home().root();
  }

  /** A new folder outside the home, which goes when the server is closed. */
  public Path newFolder() throws IOException {
    return Files.createTempDirectory(server.folder().resolve("files"), "folder");
  }

  public int port() {
    return server.addresses().port();
  }

  public int hive2Port() {
    return server.addresses().hive2Port();
  }

  public String url() {
    return url("default");
  }

  public String url(String database) {
    return "jdbc:skep://127.0.0.1:" + port() + "/" + database;
  }

  public String hive2Url() {
    return "jdbc:hive2://127.0.0.1:" + hive2Port() + "/default";
  }

  public String adminPassword() throws IOException {
    return Files.readString(home().resolve("admin.password")).strip();
  }

  public ProcessHandle process() {
    return server.process().toHandle();
  }

  /** What the server has printed. */
  public String output() throws IOException {
    return server.output();
  }

  public String log() throws IOException {
    return Project.textSoFar(home().resolve("logs/skep.0.log"));
  }

  /** Connects through Skep's driver to a server without passwords. */
  public Connection connect(String user) throws SQLException {
    return connect(user, "");
  }

  public Connection connect(String user, String password) throws SQLException {
    return DriverManager.getConnection(url(), user, password);
  }

  /** A connection whose current database is new and empty. */
  public Connection connectToNewDatabase() throws SQLException {
    Connection connection = connect("main");
    String name = "scratch_" + databases.incrementAndGet();
    Sql.run(connection, "CREATE DATABASE " + name, "USE " + name);
    return connection;
  }

  /** Sends SIGKILL, and waits until the server is gone. */
  public void kill() {
    server.kill();
  }

  /** Sends SIGTERM, and gives the exit code. */
  public int stop() {
    server.process().destroy();
    return server.process().onExit().join().exitValue();
  }

  /** Kills the server if it runs, and starts it on the same home and ports. */
  public void restart() throws IOException {
    server.restart();
  }

  @Override
  public void close() {
    server.close();
  }
}
