package dev.skep.engine.execute;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.Written;

/** Runs one statement's physical plans: in this process, or on a cluster. */
public interface PlanRunner {
  /** Sends the rows to the client. */
  void deliver(PhysicalPlan plan, ResultSink sink);

  /** Writes the rows into staged files. The caller commits them. */
  Written write(PhysicalPlan plan, Destination destination);
}
