package dev.skep.engine.optimize;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The rewrites that DuckDB cannot make: it sees neither partitions nor through Java calls and
 * sources. Join order and all else are left to it.
 */
public final class Optimizer {
  private final FilterPushdown filters;
  private final LookupValues lookups;

  private final IdentityHashMap<Plan, Plan> optimized = new IdentityHashMap<>();

  public Optimizer(StatementContext context, Functions functions, Columns columns) {
    filters =
        new FilterPushdown(
            new JoinCalls(functions, columns), new PartitionPruner(context, functions));
    lookups = new LookupValues(columns);
  }

  /** A plan with the same columns and rows. One that is met again is not optimized again. */
  public Plan optimize(Plan plan) {
    Plan result = optimized.get(plan);
    if (result == null) {
      Plan filtered = lookups.move(filters.push(optimizeNested(plan), List.of()));
      result =
          Plans.select(ColumnPruner.prune(filtered, new HashSet<>(plan.columns())), plan.columns());
      optimized.put(plan, result);
    }
    return result;
  }

  /** Subqueries and shared sources are plans of their own, which no rewrite looks into. */
  private Plan optimizeNested(Plan plan) {
    return plan instanceof Plan.Shared shared
        ? new Plan.Shared(optimize(shared.source()), shared.columns())
        : Plans.mapSubqueries(Plans.mapInputs(plan, this::optimizeNested), this::optimize);
  }
}
