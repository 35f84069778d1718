package dev.skep.server.worker;

import com.google.common.base.Splitter;
import dev.skep.server.config.Home;
import dev.skep.server.config.Installation;
import dev.skep.server.config.Settings;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;

/** A worker's command line, environment and folder. */
public final class WorkerLauncher implements AutoCloseable {
  private static final String MAIN_CLASS = "dev.skep.engine.worker.WorkerMain";

  private static final List<String> JVM_OPTIONS =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          // Hive, and functions written for Java 8, reflect on these packages.
          "--add-opens=java.base/java.io=ALL-UNNAMED",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
          "--add-opens=java.base/java.math=ALL-UNNAMED",
          "--add-opens=java.base/java.net=ALL-UNNAMED",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/java.text=ALL-UNNAMED",
          "--add-opens=java.base/java.time=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
          "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
          "--add-opens=java.base/java.util.regex=ALL-UNNAMED",
          // And Spark on these.
          "--add-opens=java.base/jdk.internal.ref=ALL-UNNAMED",
          "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
          "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow",
          "-XX:+UseParallelGC",
          // Threads that store a reference for each row would contend for the collector's cards.
          "-XX:+UseCondCardMark",
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:-CreateCoredumpOnCrash",
          "-XX:-UsePerfData",
          "-XX:-OmitStackTraceInFastThrow",
          "-XX:+DisableAttachMechanism",
          "-Xlog:disable",
          "-Xms96m",
          "-Xss8m",
          "-Djava.awt.headless=true");

  private static final List<String> PASSED_VARIABLES =
      List.of(
          "PATH",
          "LANG",
          "LC_ALL",
          "LC_CTYPE",
          "TZ",
          "USER",
          "JAVA_HOME",
          "SPARK_HOME",
          "HADOOP_CONF_DIR",
          "HADOOP_USER_NAME",
          "YARN_CONF_DIR");

  private final Home home;
  private final Installation installation;
  private final Confinement confinement;
  private final long heap;
  private final List<String> options = new ArrayList<>(JVM_OPTIONS);
  private final Map<String, String> environment = new HashMap<>();
  private final Properties hadoopSettings = new Properties();
  private final AtomicInteger launched = new AtomicInteger();
  private final Undertaker undertaker = new Undertaker();

  public WorkerLauncher(
      Settings settings,
      Home home,
      Installation installation,
      Confinement confinement,
      Map<String, String> hadoop)
      throws IOException {
    this.home = home;
    this.installation = installation;
    this.confinement = confinement;
    this.hadoopSettings.putAll(hadoop);
    this.heap = WorkerSettings.heap(settings);
    long spill =
        settings.get(WorkerSettings.SPILL).orElse(home.root().toFile().getUsableSpace() / 4);
    options.add("-Xmx" + (heap >> 20) + "m");
    options.add("-Duser.timezone=" + ZoneId.systemDefault().getId());
    options.add("-Dskep.engine.memory=" + WorkerSettings.engineMemory(settings));
    options.add("-Dskep.engine.spill=" + spill);
    options.add("-Dskep.python.program=" + settings.get(WorkerSettings.PYTHON));
    options.add("-Dskep.python.memory=" + settings.get(WorkerSettings.PYTHON_MEMORY));
    options.add("-Dskep.engine.hiveLib=" + installation.libraries("hive-lib"));
    options.add(
        "-Dskep.engine.threads="
            + settings.get(WorkerSettings.THREADS).orElse(WorkerSettings.cores()));
    installation.cache().ifPresent(cache -> options.add("-Dskep.cache=" + cache));
    Splitter.on(' ')
        .omitEmptyStrings()
        .split(settings.get(WorkerSettings.JAVA_OPTIONS))
        .forEach(options::add);
    options.addAll(List.of("-cp", installation.classPathWithS3("engine")));
    System.getenv()
        .forEach(
            (name, value) -> {
              if (PASSED_VARIABLES.contains(name)
                  || name.startsWith("AWS_")
                  || settings.get(WorkerSettings.ENVIRONMENT).contains(name)) {
                environment.put(name, value);
              }
            });
  }

  /** The part of the server's environment that workers get. */
  public Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  /** Starts a process, which {@link Worker#awaitReady} then waits for. */
  Worker launch() throws IOException, InterruptedException {
    int number = launched.incrementAndGet();
    Path folder = Files.createDirectory(home.workers().resolve(String.valueOf(number)));
    try {
      Path temporary = Files.createDirectory(folder.resolve("tmp"));
      List<String> command = new ArrayList<>();
      command.add(Installation.java().toString());
      command.add("-Djava.io.tmpdir=" + temporary);
      command.add("-Dhadoop.tmp.dir=" + temporary);
      command.add("-Dskep.engine.spillFolder=" + folder.resolve("spill"));
      command.add("-XX:ErrorFile=" + temporary.resolve("crash.log"));
      if (options.stream().noneMatch(option -> option.startsWith("-XX:AOT"))) {
        installation.startupCache("engine").ifPresent(file -> command.add("-XX:AOTCache=" + file));
      }
      if (!hadoopSettings.isEmpty()) {
        // In a file, because they may hold keys, and anyone can read a command line.
        Path file = folder.resolve("hadoop.properties");
        try (Writer out = Files.newBufferedWriter(file)) {
          hadoopSettings.store(out, null);
        }
        command.add("-Dskep.hadoop.settings=" + file);
      }
      command.addAll(options);
      command.add(MAIN_CLASS);
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(Files.createDirectory(folder.resolve("statement")).toFile())
              .redirectErrorStream(true);
      builder.environment().clear();
      builder
          .environment()
          .putAll(Map.of("HOME", temporary.toString(), "TMPDIR", temporary.toString()));
      builder.environment().putAll(environment);
      Reach reach = confinement.reach(folder);
      Process process = confinement.start(builder, reach);
      try {
        Runnable killOffspring = undertaker.mark(process, number);
        return new Worker(new WorkerProcess(process, killOffspring, folder, heap), folder, reach);
      } catch (IOException e) {
        process.destroyForcibly();
        throw e;
      }
    } catch (IOException e) {
      Folders.delete(folder);
      throw e;
    }
  }

  Path temporaryFolder() throws IOException {
    return undertaker.temporaryFolder();
  }

  /** Kills whatever is left of its workers. */
  @Override
  public void close() throws IOException, InterruptedException {
    undertaker.close();
  }
}
