package dev.skep.spark.driver;

import com.google.common.base.Throwables;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.execute.PlanRunner;
import dev.skep.engine.loader.HiveLib;
import dev.skep.engine.statement.Cluster;
import dev.skep.engine.statement.Workspace;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.SparkSetup;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Request;
import dev.skep.spark.link.Application;
import dev.skep.spark.link.IsolatedLoader;
import dev.skep.spark.task.TaskRunner;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A worker as the driver of one user's Spark application, which starts with the first statement.
 */
public final class Driver implements Cluster {
  private static final String APPLICATION = "dev.skep.spark.jobs.SparkApplication";

  /** Spark keeps every file for the application's life, on the driver and on each executor. */
  private static final int MOST_FILES = 1000;

  private final SparkSetup setup;
  private final Path scratch;
  private final Set<String> sent = new HashSet<>();
  private @Nullable Application application;
  private volatile @Nullable StatementContext current;

  public Driver(SparkSetup setup) throws IOException {
    this.setup = setup;
    scratch = Files.createTempDirectory("driver");
  }

  @Override
  public PlanRunner runner(Workspace workspace, DoubleConsumer progress) {
    StatementContext context = workspace.context();
    current = context;
    if (application == null) {
      application = start(context.session().user());
    }
    Application started = application;
    return new SparkRunner(
        workspace, started, setup, resource -> send(resource, started, context), progress);
  }

  @Override
  public Optional<String> leftovers() {
    if (application == null || application.isSpoiled()) {
      return Optional.of("its Spark application has stopped, or has tasks that will not");
    }
    return sent.size() < MOST_FILES
        ? Optional.empty()
        : Optional.of("it has sent " + MOST_FILES + " files to Spark");
  }

  private Application start(String user) {
    Path module = Path.of(setup.module());
    List<Path> classPath =
        Stream.concat(Stream.of(module), setup.classPath().stream().map(Path::of)).toList();
    System.setProperty("log4j2.configurationFile", "classpath:dev/skep/spark/log4j2.properties");
    long memory =
        Long.getLong("skep.engine.memory", 1L << 30) / Runtime.getRuntime().availableProcessors();
    var local =
        new TaskRunner(
            scratch, memory, false, function -> Objects.requireNonNull(current).markCall(function));
    try {
      return (Application)
          new IsolatedLoader("spark", classPath)
              .create(
                  APPLICATION, ApplicationSettings.of(setup, user), module, engineJars(), local);
    } catch (IllegalStateException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Spark did not start on %s: %s"
              .formatted(setup.settings().get("spark.master"), Throwables.getRootCause(e)),
          e);
    }
  }

  /** What this worker's functions see. Of two jars with one name, the second is never reached. */
  private static List<Path> engineJars() {
    Map<Path, Path> byName = new LinkedHashMap<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      byName.putIfAbsent(Path.of(entry).getFileName(), Path.of(entry));
    }
    HiveLib.jars().forEach(jar -> byName.putIfAbsent(jar.getFileName(), jar));
    return List.copyOf(byName.values());
  }

  /** Each content goes once, under its hash. */
  private void send(Resource resource, Application to, StatementContext context) {
    String hash = resource.sha256();
    if (!sent.contains(hash)) {
      try {
        to.addFile(
            Files.move(
                Path.of(context.ask(new Request.Localize(hash)).orElseThrow()),
                scratch.resolve(hash)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      sent.add(hash);
    }
  }
}
