package dev.skep.tests.metastore;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.Await;
import dev.skep.tests.Project;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One of Hive's servers, in a folder of its own. */
record HiveProcess(Process process) implements AutoCloseable {
  /** Returns once it listens on the port. */
  static HiveProcess start(
      Path folder, List<String> jars, Map<String, String> settings, int port, String... main)
      throws IOException {
    var site = new StringBuilder("<configuration>\n");
    settings.forEach(
        (key, value) ->
            site.append(
                "<property><name>%s</name><value>%s</value></property>\n".formatted(key, value)));
    site.append("</configuration>\n");
    Path conf = Files.createDirectories(folder.resolve("conf"));
    for (String name : List.of("core", "hive", "tez")) {
      Files.writeString(conf.resolve(name + "-site.xml"), site);
    }
    Files.writeString(
        conf.resolve("log4j2.properties"),
        "appender.out.type=Console\nappender.out.name=out\nrootLogger.level=WARN\nrootLogger.appenderRef.out.ref=out\n");
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Xmx2g",
                "-Duser.timezone=UTC",
                "-Djava.io.tmpdir=" + folder,
                "-Dlog4j.configurationFile=" + conf.resolve("log4j2.properties")));
    for (String open :
        "lang lang.reflect io net nio text time util util.concurrent util.concurrent.atomic util.regex"
            .split(" ")) {
      options.add("--add-opens=java.base/java." + open + "=ALL-UNNAMED");
    }
    options.addAll(List.of(main));
    Path log = folder.resolve("log");
    ProcessBuilder builder = java(folder, options);
    builder.environment().put("CLASSPATH", conf + ":" + String.join(":", jars));
    builder.environment().put("HADOOP_HOME", folder.toString());
    Process process = builder.redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Await.until(
        "Hive listens",
        Duration.ofMinutes(3),
        () -> {
          if (!process.isAlive()) {
            throw new AssertionError(Project.textSoFar(log));
          }
          try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
          } catch (IOException _) {
            return false;
          }
        });
    return new HiveProcess(process);
  }

  /** Hive's releases before 4.2 do not run on newer JDKs. */
  static ProcessBuilder java(Path folder, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (Files.isDirectory(Path.of("/usr/lib/jvm"))) {
      try (DirectoryStream<Path> jdks = Files.newDirectoryStream(Path.of("/usr/lib/jvm"), "*17*")) {
        for (Path jdk : jdks) {
          if (command.isEmpty() && Files.isExecutable(jdk.resolve("bin/java"))) {
            command.add(jdk.resolve("bin/java").toString());
          }
        }
      }
    }
    assumeTrue(!command.isEmpty(), "Hive needs a JDK 17 under /usr/lib/jvm");
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(arguments);
    return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
