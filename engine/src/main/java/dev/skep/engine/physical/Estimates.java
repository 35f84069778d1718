package dev.skep.engine.physical;

import dev.skep.engine.plan.Plan;
import dev.skep.protocol.table.Split;
import java.util.IdentityHashMap;

/**
 * Guesses how many rows a plan gives. DuckDB cannot see through a stage, and would otherwise take
 * it for a single row when it orders joins and chooses which side to keep in memory.
 */
final class Estimates {
  private static final int BYTES_PER_VALUE = 8;
  private static final double KEPT_BY_A_CONDITION = 0.25;
  private static final double GROUPS_PER_ROW = 0.1;
  private static final int GENERATED_PER_ROW = 4;

  private final IdentityHashMap<Plan, Long> known = new IdentityHashMap<>();

  long rows(Plan plan) {
    Long rows = known.get(plan);
    if (rows == null) {
      rows = (long) Math.ceil(guess(plan));
      known.put(plan, rows);
    }
    return rows;
  }

  private double guess(Plan plan) {
    double below = plan.inputs().stream().mapToDouble(this::rows).sum();
    return switch (plan) {
      case Plan.Scan scan ->
          scan.listed().stream().mapToDouble(Split::size).sum()
              / (BYTES_PER_VALUE * Math.max(1, scan.table().table().columns().size()));
      case Plan.Values values -> values.rows().size();
      case Plan.Filter _ -> below * KEPT_BY_A_CONDITION;
      case Plan.Aggregate aggregate -> aggregate.keys().isEmpty() ? 1 : below * GROUPS_PER_ROW;
      case Plan.Limit limit -> Math.min((double) limit.count(), below);
      case Plan.Generate _ -> below * GENERATED_PER_ROW;
      case Plan.Stage stage -> (double) stage.rows();
      case Plan.Join join when !join.kind().hasRightColumns() -> (double) rows(join.left());
      case Plan.Join join when join.conditions().isEmpty() ->
          (double) rows(join.left()) * (double) rows(join.right());
      case Plan.Join join -> (double) Math.max(rows(join.left()), rows(join.right()));
      default -> below;
    };
  }
}
