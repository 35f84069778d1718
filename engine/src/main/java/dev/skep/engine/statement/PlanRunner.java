package dev.skep.engine.statement;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.Written;

/** Runs one statement's optimized plans: in this process, or on a cluster. */
public interface PlanRunner {
  /** Sends the rows to the client. */
  void deliver(Plan plan, ResultSink sink);

  /** Writes the rows into staged files. The caller commits them. */
  Written write(Plan plan, Destination destination);
}
