package dev.skep.tests;

import java.util.function.Consumer;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;

/** A real {@code bin/skep server} in a scratch home, on free ports. */
public final class SkepServer implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static SkepServer shared;

  private final Path scratch;
  private final List<String> arguments;
  private final Properties address = new Properties();
  private final AtomicInteger databases = new AtomicInteger();
  private final Thread cleanUp = new Thread(this::destroy);
  private Process process;
  private Consumer<ProcessBuilder> launch = _ -> {};

  private SkepServer(List<String> arguments) throws IOException {
    this.scratch = Files.createTempDirectory("skep-test").toRealPath();
    this.arguments = arguments;
    // Now, because a folder that appears beside the home later has the idle workers replaced.
    Files.createDirectory(scratch.resolve("files"));
    Runtime.getRuntime().addShutdownHook(cleanUp);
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
      SkepServer server = new SkepServer(List.of(arguments));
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
    SkepServer server = new SkepServer(List.of(arguments));
    server.launch = launch;
    return server;
  }

  public Path home() {
    return scratch.resolve("home");
  }

  /** A new folder outside the home, which goes when the server is closed. */
  public Path newFolder() throws IOException {
    return Files.createTempDirectory(scratch.resolve("files"), "folder");
  }

  public int port() {
    return Integer.parseInt(address.getProperty("port", "0"));
  }

  public int hive2Port() {
    return Integer.parseInt(address.getProperty("hive2.port", "0"));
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
    return process.toHandle();
  }

  /** What the server has printed. */
  public String output() throws IOException {
    return Project.textSoFar(scratch.resolve("output"));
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
    process.destroyForcibly().onExit().join();
  }

  /** Sends SIGTERM, and gives the exit code. */
  public int stop() {
    process.destroy();
    return process.onExit().join().exitValue();
  }

  /** Kills the server if it runs, and starts it on the same home and ports. */
  public void restart() throws IOException {
    if (process != null) {
      kill();
    }
    Path announced = home().resolve("server.address");
    Files.deleteIfExists(announced);
    List<String> command = new ArrayList<>(List.of("server", "--home", home().toString()));
    command.addAll(List.of("--port", "" + port(), "--hive2-port", "" + hive2Port()));
    command.addAll(arguments);
    ProcessBuilder builder = Project.skep(command);
    launch.accept(builder);
    process =
        builder
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(scratch.resolve("output").toFile()))
            .start();
    Await.until(
        "the server is ready", START_LIMIT, () -> Files.exists(announced) || !process.isAlive());
    if (!process.isAlive()) {
      throw new IOException("Skep did not start:\n" + output());
    }
    address.load(new StringReader(Files.readString(announced)));
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    destroy();
  }

  private void destroy() {
    if (process != null) {
      List<ProcessHandle> workers = process.descendants().toList();
      kill();
      workers.forEach(ProcessHandle::destroyForcibly);
    }
    try {
      Project.deleteFolder(scratch);
    } catch (IOException | UncheckedIOException e) {
      System.err.println("Could not remove " + scratch + ": " + e);
    }
  }
}
