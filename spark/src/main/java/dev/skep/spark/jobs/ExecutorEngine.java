package dev.skep.spark.jobs;

import dev.skep.spark.link.IsolatedLoader;
import dev.skep.spark.link.Task;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The engine of this executor. It is static, because Spark gives a task no other way to find it.
 */
final class ExecutorEngine {
  /** The setting that names the engine's jars among the application's files. */
  static final String JARS = "spark.skep.engine.jars";

  private static final String RUNNER = "dev.skep.spark.task.TaskRunner";

  private static @Nullable Consumer<Task> engine;

  private ExecutorEngine() {}

  static synchronized void use(Consumer<Task> local) {
    engine = local;
  }

  static synchronized Consumer<Task> get() {
    if (engine == null) {
      engine = load(SparkEnv.get().conf());
    }
    return engine;
  }

  @SuppressWarnings("unchecked")
  private static Consumer<Task> load(SparkConf conf) {
    try {
      List<Path> jars = new ArrayList<>();
      jars.add(
          Path.of(
              ExecutorEngine.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
      for (String name : conf.get(JARS).split("/")) {
        jars.add(Path.of(SparkFiles.get(name)));
      }
      // The cluster removes this folder with the application, however the executor ends.
      Path scratch =
          Files.createTempDirectory(Path.of(Utils.getLocalDir(conf)), "skep").toAbsolutePath();
      Runtime runtime = Runtime.getRuntime();
      // An executor that loses its driver exits without ending its tasks, or their scripts.
      runtime.addShutdownHook(
          new Thread(
              () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
      long memory =
          runtime.maxMemory() / conf.getInt("spark.executor.cores", runtime.availableProcessors());
      UnaryOperator<@Nullable String> noMarks = _ -> null;
      return (Consumer<Task>)
          new IsolatedLoader("skep-engine", jars).create(RUNNER, scratch, memory, true, noMarks);
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Skep's engine cannot be loaded on this executor", e);
    }
  }
}
