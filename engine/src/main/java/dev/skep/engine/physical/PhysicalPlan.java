package dev.skep.engine.physical;

import dev.skep.engine.plan.Arrangement;
import dev.skep.engine.plan.Plan;

/**
 * A plan as either engine runs it: each operator that calls user code has been given its rows in
 * the order and distribution that it needs.
 *
 * @param arrangement what must be kept of its rows on their way out
 */
public record PhysicalPlan(Plan root, Arrangement arrangement) {}
