package dev.skep.engine.statement;

import dev.skep.engine.physical.PhysicalPlan;
import java.util.List;

/** A statement that runs queries, which EXPLAIN can show. */
interface Planned extends Statement {
  /** A query, and where its rows go. */
  record Step(String destination, PhysicalPlan plan) {}

  List<Step> steps();
}
