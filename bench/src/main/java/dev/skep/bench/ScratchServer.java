package dev.skep.bench;

import dev.skep.server.demo.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** A server of a command's own, in a scratch folder, with the jar of the function that it calls. */
public final class ScratchServer implements AutoCloseable {
  public record Sample(long memoryMib, long threads, long openFiles, long diskMib) {}

  private final Path root;
  private final ServerProcess server;

  public ScratchServer(Path root, String... settings) throws IOException {
    this.root = root;
    server = new ServerProcess(arguments -> command(arguments, settings), Duration.ofMinutes(1));
    server.restart();
  }

  /**
   * @param function the name of a class whose source is a resource beside {@code owner}
   */
  public ScratchServer(Path root, Class<?> owner, String function, String... settings)
      throws IOException {
    this(root, settings);
    buildFunctionJar(owner, function);
  }

  public Path home() {
    return server.home().root();
  }

  /** A folder for files that statements name. */
  public Path files() {
    return server.folder().resolve("files");
  }

  public ProcessHandle process() {
    return server.process().toHandle();
  }

  /** Sends SIGKILL, and waits until the server is gone. */
  public void kill() {
    server.kill();
  }

  public void restart() throws IOException {
    server.restart();
  }

  private ProcessBuilder command(List<String> arguments, String... settings) {
    ProcessBuilder builder = new ProcessBuilder(root.resolve("bin/skep").toString());
    builder.command().addAll(arguments);
    builder.command().add("--no-auth");
    Stream.of(settings).forEach(setting -> builder.command().add("--set=" + setting));
    return builder;
  }

  public Path functionJar() {
    return files().resolve("function.jar");
  }

  public String url(boolean hive2) {
    return hive2
        ? "jdbc:hive2://127.0.0.1:" + server.addresses().hive2Port() + "/default"
        : "jdbc:skep://127.0.0.1:" + server.addresses().port() + "/default";
  }

  public Connection connect(boolean hive2, String user) throws SQLException {
    return DriverManager.getConnection(url(hive2), user, "any");
  }

  public List<ProcessHandle> workers() {
    return process()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("/java"))
        .toList();
  }

  public boolean killWorker(Random random) {
    List<ProcessHandle> workers = workers();
    return !workers.isEmpty() && workers.get(random.nextInt(workers.size())).destroyForcibly();
  }

  public Sample sample() throws IOException {
    Path proc = Path.of("/proc", String.valueOf(process().pid()));
    List<String> status = Files.readAllLines(proc.resolve("status"));
    try (Stream<Path> files = Files.list(proc.resolve("fd"))) {
      return new Sample(
          field(status, "VmRSS:") >> 10,
          field(status, "Threads:"),
          files.count(),
          size(server.folder().toFile()) >> 20);
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void buildFunctionJar(Class<?> owner, String function) throws IOException {
    Path libraries = root.resolve("engine/target/lib");
    Path source = Files.createDirectory(files()).resolve(function + ".java");
    Path classes = server.folder().resolve("classes");
    try (InputStream text = Objects.requireNonNull(owner.getResourceAsStream(function + ".java"))) {
      Files.copy(text, source);
    }
    String hive =
        libraries.resolve("hive-exec.jar")
            + File.pathSeparator
            + libraries.resolve("hadoop-client-api.jar");
    // A HiveServer2 on Java 17 must load it too.
    run(
        "javac",
        "--release",
        "17",
        "-proc:none",
        "-nowarn",
        "-XDsuppressNotes",
        "-d",
        classes.toString(),
        "-cp",
        hive,
        source.toString());
    run("jar", "cf", functionJar().toString(), "-C", classes.toString(), ".");
  }

  private static void run(String tool, String... arguments) throws IOException {
    if (ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments) != 0) {
      throw new IOException(tool + " failed");
    }
  }

  public static long field(List<String> status, String name) {
    return status.stream()
        .filter(line -> line.startsWith(name))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  /** Tolerates files that vanish meanwhile, which a walk would not. */
  public static long size(File file) {
    File[] entries = file.listFiles();
    return entries == null
        ? file.length()
        : Stream.of(entries).mapToLong(ScratchServer::size).sum();
  }
}
