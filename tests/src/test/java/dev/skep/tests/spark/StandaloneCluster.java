package dev.skep.tests.spark;

import dev.skep.tests.Await;
import dev.skep.tests.Ports;
import dev.skep.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Spark's own master and a worker with room for two executors, on loopback and behind a secret. */
final class StandaloneCluster implements AutoCloseable {
  private static final String SECRET = "test-secret";
  private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path home;
  private final String url;
  private final List<Process> processes = new ArrayList<>();

  StandaloneCluster(Path home) throws IOException {
    this.home = Files.createDirectories(home);
    Files.createSymbolicLink(home.resolve("jars"), Project.ROOT.resolve("spark/target/lib"));
    Files.createFile(home.resolve("RELEASE"));
    int port = Ports.free();
    url = "spark://127.0.0.1:" + port;
    start("master.Master", "--port", "" + port);
    // A worker that finds no master waits many seconds before it tries again.
    Await.until(
        "the master is up",
        () -> Project.textSoFar(home.resolve("master.Master.log")).contains("elected leader"));
    start("worker.Worker", "--cores", "2", "--memory", "2g", url);
  }

  List<String> settings() {
    return List.of(
        "spark.master=" + url,
        "spark.authenticate.secret=" + SECRET,
        "spark.executor.cores=1",
        "spark.executor.memory=512m",
        "spark.dynamicAllocation.minExecutors=2",
        "spark.executor.extraJavaOptions=" + QUICK_JVM);
  }

  List<ProcessHandle> executors() {
    return processes.getLast().children().toList();
  }

  /** Holds the executors' working directories and scratch folders. */
  Path folder() {
    return home;
  }

  private void start(String daemon, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(List.of(QUICK_JVM.split(" ")));
    command.addAll(
        List.of(
            "-Xmx256m",
            "-Dspark.authenticate=true",
            "-Dspark.authenticate.secret=" + SECRET,
            "-Dspark.master.rest.enabled=false",
            "-cp",
            home.resolve("jars/*").toString(),
            "org.apache.spark.deploy." + daemon,
            "--host",
            "127.0.0.1",
            "--webui-port",
            "0"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(home.resolve(daemon + ".log").toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_DIRS",
                home.resolve("local").toString(),
                "JAVA_HOME",
                System.getProperty("java.home")));
    processes.add(builder.start());
  }

  @Override
  public void close() {
    for (Process process : processes) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
      children.forEach(child -> child.onExit().join());
    }
  }
}
