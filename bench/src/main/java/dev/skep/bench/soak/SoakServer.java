package dev.skep.bench.soak;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Random;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The server under a soak, in a scratch folder, with the jar of the function that it calls. */
final class SoakServer implements AutoCloseable {
  record Sample(long memoryMib, long threads, long openFiles, long diskMib) {}

  private final Path scratch;
  private final Process process;
  private final Properties address = new Properties();

  SoakServer(Path root, Path scratch) throws IOException, InterruptedException {
    this.scratch = scratch;
    buildFunctionJar(root.resolve("engine/target/lib"));
    Path home = scratch.resolve("home");
    process =
        new ProcessBuilder(
                root.resolve("bin/skep").toString(),
                "server",
                "--home",
                home.toString(),
                "--port",
                "0",
                "--hive2-port",
                "0",
                "--no-auth",
                "--set",
                "worker.heap=512MB")
            .inheritIO()
            .start();
    while (!Files.exists(home.resolve("server.address"))) {
      if (!process.isAlive()) {
        throw new IOException("The server did not start");
      }
      Thread.sleep(100);
    }
    try (Reader file = Files.newBufferedReader(home.resolve("server.address"))) {
      address.load(file);
    }
  }

  Path functionJar() {
    return scratch.resolve("act.jar");
  }

  Connection connect(boolean hive2, String user) throws SQLException {
    String url =
        hive2
            ? "jdbc:hive2://127.0.0.1:" + address.get("hive2.port")
            : "jdbc:skep://127.0.0.1:" + address.get("port");
    return DriverManager.getConnection(url + "/default", user, "any");
  }

  boolean killWorker(Random random) {
    List<ProcessHandle> workers = process.children().toList();
    return !workers.isEmpty() && workers.get(random.nextInt(workers.size())).destroyForcibly();
  }

  Sample sample() throws IOException {
    Path proc = Path.of("/proc", String.valueOf(process.pid()));
    List<String> status = Files.readAllLines(proc.resolve("status"));
    try (Stream<Path> files = Files.list(proc.resolve("fd"))) {
      return new Sample(
          field(status, "VmRSS:") >> 10,
          field(status, "Threads:"),
          files.count(),
          size(scratch.toFile()) >> 20);
    }
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    process.onExit().join();
    try (Stream<Path> all = Files.walk(scratch)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private void buildFunctionJar(Path libraries) throws IOException {
    Path source = scratch.resolve("Act.java");
    try (InputStream text =
        Objects.requireNonNull(SoakServer.class.getResourceAsStream("Act.java"))) {
      Files.copy(text, source);
    }
    String hive =
        libraries.resolve("hive-exec.jar")
            + File.pathSeparator
            + libraries.resolve("hadoop-client-api.jar");
    run("javac", "-proc:none", "-cp", hive, source.toString());
    run("jar", "cf", functionJar().toString(), "-C", scratch.toString(), "Act.class");
  }

  private static void run(String tool, String... arguments) throws IOException {
    if (ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments) != 0) {
      throw new IOException(tool + " failed");
    }
  }

  private static long field(List<String> status, String name) {
    return status.stream()
        .filter(line -> line.startsWith(name))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  /** Tolerates files that vanish meanwhile, which a walk would not. */
  private static long size(File file) {
    File[] entries = file.listFiles();
    return entries == null ? file.length() : Stream.of(entries).mapToLong(SoakServer::size).sum();
  }
}
