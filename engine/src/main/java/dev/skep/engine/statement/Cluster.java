package dev.skep.engine.statement;

import dev.skep.engine.execute.PlanRunner;
import java.util.Optional;
import java.util.function.DoubleConsumer;

/** The Spark application that this worker drives. The {@code spark} module implements it. */
public interface Cluster {
  /** A runner that the workspace's statement owns. */
  PlanRunner runner(Workspace workspace, DoubleConsumer progress);

  /** Why the application must not run another statement, if so. */
  Optional<String> leftovers();
}
