package dev.skep.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Local Spark, in a JVM of its own. It times each statement itself, so the pipe does not count. */
final class SparkPeer implements Peer {
  private static final String SOURCE = "SparkShell.java";

  private final Process process;
  private final BufferedReader answers;
  private final Path log;

  SparkPeer(String classPath, Path folder) throws IOException {
    this(javaShell(classPath, folder), folder);
  }

  /**
   * @param shell reads a statement per line, and answers as {@code SparkShell.java} does
   */
  SparkPeer(ProcessBuilder shell, Path folder) throws IOException {
    log = Files.createDirectories(folder).resolve("spark.log");
    process = shell.directory(folder.toFile()).redirectError(log.toFile()).start();
    answers = process.inputReader(UTF_8);
  }

  private static ProcessBuilder javaShell(String classPath, Path folder) throws IOException {
    try (InputStream text = Objects.requireNonNull(SparkPeer.class.getResourceAsStream(SOURCE))) {
      Files.copy(text, Files.createDirectories(folder).resolve(SOURCE));
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    for (String opened :
        List.of(
            "java.lang",
            "java.lang.invoke",
            "java.net",
            "java.nio",
            "java.util",
            "sun.nio.ch",
            "sun.util.calendar")) {
      command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
    }
    command.addAll(List.of("-Xmx6g", "-XX:+UseParallelGC", "-cp", classPath, SOURCE));
    return new ProcessBuilder(command);
  }

  @Override
  public Answer run(String sql) throws IOException {
    Writer statements = process.outputWriter(UTF_8);
    statements.write(sql.replace('\n', ' ') + "\n");
    statements.flush();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      String[] parts = line.split(" ");
      if (parts[0].equals("answer")) {
        return new Answer(
            Long.parseLong(parts[1]),
            Long.parseLong(parts[2]),
            Double.parseDouble(parts[3]),
            Long.parseLong(parts[4]));
      }
    }
    throw new IOException("Spark failed on: " + sql + "\n" + Files.readString(log));
  }

  /** Spark's own readers are much faster than the SerDes that a Hive table would get. */
  @Override
  public String createTable(Dataset.Table table, Path folder) {
    return table.sparkDefinition(folder);
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
