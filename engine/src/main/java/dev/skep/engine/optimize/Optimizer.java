package dev.skep.engine.optimize;

import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.HashSet;
import java.util.List;

/**
 * The rewrites that DuckDB cannot make: it sees neither partitions nor through Java calls and
 * sources. Join order and all else are left to it.
 */
public final class Optimizer {
  private final FilterPushdown filters;
  private final LookupValues lookups;

  public Optimizer(Functions functions, Columns columns, PartitionPruner partitions) {
    filters = new FilterPushdown(new JoinCalls(functions, columns), partitions);
    lookups = new LookupValues(columns);
  }

  /** A plan with the same columns and rows. */
  public Plan optimize(Plan plan) {
    Plan filtered = lookups.move(filters.push(plan, List.of()));
    return Plans.select(
        ColumnPruner.prune(filtered, new HashSet<>(plan.columns())), plan.columns());
  }
}
