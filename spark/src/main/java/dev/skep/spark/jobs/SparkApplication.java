package dev.skep.spark.jobs;

import dev.skep.spark.link.Application;
import dev.skep.spark.link.IsolatedLoader;
import dev.skep.spark.link.Task;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A driver's SparkContext. This package is all that sees Spark's classes, and it sees none of
 * Hive's.
 */
public final class SparkApplication implements Application {
  private final SparkContext spark;

  /**
   * @param engine the jars that executors load the engine from
   * @param local runs the tasks of a local master, which needs no second copy of the engine
   */
  public SparkApplication(
      Map<String, String> settings, Path module, List<Path> engine, Consumer<Task> local) {
    SparkConf conf = new SparkConf(false);
    settings.forEach(conf::set);
    conf.set(
        ExecutorEngine.JARS,
        engine.stream()
            .map(jar -> String.valueOf(jar.getFileName()))
            .collect(Collectors.joining("/")));
    spark = new SparkContext(conf);
    if (spark.isLocal()) {
      ExecutorEngine.use(local);
    } else {
      spark.addJar(module.toUri().toString());
      engine.forEach(this::addFile);
    }
  }

  @Override
  public void addFile(Path file) {
    asSpark(
        () -> {
          spark.addFile(file.toString());
          return file;
        });
  }

  @Override
  public int parallelism() {
    return spark.defaultParallelism();
  }

  @Override
  public boolean isSpoiled() {
    return spark.isStopped() || runsTasks(spark);
  }

  @Override
  public Jobs begin(Observer observer) {
    return asSpark(() -> new SparkJobs(spark, observer));
  }

  static boolean runsTasks(SparkContext spark) {
    return spark.taskScheduler() instanceof TaskSchedulerImpl scheduler
        && CollectionConverters.asJava(scheduler.runningTasksByExecutors()).values().stream()
            .anyMatch(count -> !count.equals(0));
  }

  static <T> T asSpark(Supplier<T> code) {
    return IsolatedLoader.call(SparkApplication.class.getClassLoader(), code);
  }
}
