package dev.skep.tests.hive2;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.tests.Project;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client in a process of its own. */
public record Program(Process process, Path outputFile) {
  private static final Path CLIENTS = Project.TARGET.resolve("clients");
  private static final Path DRIVER = Project.TARGET.resolve("hive-driver/*");

  /** What it printed, on both streams, and how it ended. */
  public record Outcome(int exitCode, String output) {}

  public static Program start(ProcessBuilder command) throws IOException {
    Path output = Files.createTempFile(Project.TARGET, "program", ".txt");
    return new Program(
        command.redirectErrorStream(true).redirectOutput(output.toFile()).start(), output);
  }

  public static Program beeline(String... arguments) throws IOException {
    return beeline(Map.of(), arguments);
  }

  public static Program beeline(Map<String, String> environment, String... arguments)
      throws IOException {
    // The driver's jar holds parts of Hadoop and Hive: it comes after the one, before the other.
    return java(
        environment,
        "org.apache.hive.beeline.BeeLine",
        Stream.of(CLIENTS.resolve("beeline/*"), DRIVER, CLIENTS.resolve("beeline-libraries/*")),
        arguments);
  }

  public static Program sqlLine(String... arguments) throws IOException {
    Path skepDriver = Project.ROOT.resolve("jdbc-client/target/skep-jdbc.jar");
    return java(
        Map.of(),
        "sqlline.SqlLine",
        Stream.of(CLIENTS.resolve("sqlline/*"), DRIVER, skepDriver),
        arguments);
  }

  public String output() throws IOException {
    return Project.textSoFar(outputFile);
  }

  /** Gives it this input, and waits for its end. */
  public Outcome finish(String input) throws IOException {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    var outcome = new Outcome(process.onExit().join().exitValue(), output());
    Files.delete(outputFile);
    return outcome;
  }

  private static Program java(
      Map<String, String> environment,
      String mainClass,
      Stream<Path> classPath,
      String... arguments)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.apache.hive.io.netty.noUnsafe=true",
                "-Duser.home=" + Files.createTempDirectory(Project.TARGET, "user"),
                // With JLine's native terminals, Beeline's -f runs nothing.
                "-Dorg.jline.terminal.providers=exec",
                "-Dorg.jline.terminal.type=dumb",
                "-cp",
                classPath.map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
                mainClass));
    // A build that a shell runs in the background ignores Ctrl-C, and so would its children.
    command.addAll(0, List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV", "--"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    return start(builder);
  }
}
