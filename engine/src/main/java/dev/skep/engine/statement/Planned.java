package dev.skep.engine.statement;

import dev.skep.engine.plan.Plan;
import java.util.List;

/** A statement that runs queries, which EXPLAIN can show. */
interface Planned extends Statement {
  /** An optimized query, and where its rows go. */
  record Step(String destination, Plan plan) {}

  List<Step> steps();
}
