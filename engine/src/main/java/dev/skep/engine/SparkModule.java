package dev.skep.engine;

import dev.skep.engine.execute.PlanRunner;
import dev.skep.engine.statement.Cluster;
import dev.skep.engine.statement.Workspace;
import dev.skep.model.SkepException;
import dev.skep.protocol.SparkSetup;
import dev.skep.protocol.wire.Request;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Loads the optional {@code spark} module, when a statement first has a plan for it. */
final class SparkModule {
  private static final String DRIVER = "dev.skep.spark.driver.Driver";

  private @Nullable Cluster cluster;
  private boolean tried;

  PlanRunner runner(Workspace workspace, DoubleConsumer progress) {
    // Asked each time, because the daemon authorizes each statement.
    SparkSetup setup = workspace.context().ask(new Request.GetSpark()).orElseThrow();
    if (cluster == null) {
      tried = true;
      cluster = start(setup);
    }
    return cluster.runner(workspace, progress);
  }

  boolean isLoaded() {
    return tried;
  }

  Optional<String> leftovers() {
    return cluster == null ? Optional.of("Spark did not start") : cluster.leftovers();
  }

  private static Cluster start(SparkSetup setup) {
    try {
      // Lives as long as the worker.
      var loader =
          new URLClassLoader(
              "skep-spark",
              new URL[] {Path.of(setup.module()).toUri().toURL()},
              SparkModule.class.getClassLoader());
      return loader
          .loadClass(DRIVER)
          .asSubclass(Cluster.class)
          .getConstructor(SparkSetup.class)
          .newInstance(setup);
    } catch (InvocationTargetException e) {
      throw SkepException.from(Objects.requireNonNullElse(e.getCause(), e));
    } catch (IOException | ReflectiveOperationException e) {
      throw SkepException.from(e);
    }
  }
}
