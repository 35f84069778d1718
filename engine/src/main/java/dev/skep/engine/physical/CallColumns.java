package dev.skep.engine.physical;

import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.Assignment;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.Projection;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Splits an operator so that its user calls have a projection to themselves. */
record CallColumns(Columns columns) {
  /**
   * In a WHERE clause DuckDB would reorder user calls, and sink them below joins. So each such
   * condition is computed into a column, over the rows that the others have let through.
   */
  Plan computeConditions(Plan.Filter filter) {
    Plan rows =
        Plans.filter(filter.input(), filter.conditions().stream().filter(Exprs::isPure).toList());
    for (Expr condition : filter.conditions()) {
      if (Exprs.isStateful(condition)) {
        throw new SkepException(
            ErrorCode.SEMANTIC, "Stateful UDF's can only be invoked in the SELECT list");
      }
      if (!Exprs.isPure(condition)) {
        Projection projection = new Projection(rows, columns);
        Expr outcome = projection.operand(condition);
        rows = new Plan.Filter(projection.build(), List.of(outcome));
      }
    }
    return Plans.select(rows, filter.columns());
  }

  /** Computes each subquery beforehand or, if those hold user calls, its operands. */
  Plan computeSubqueries(Plan.Project project) {
    Projection below = new Projection(project.input(), columns);
    List<Assignment> assignments =
        project.assignments().stream()
            .map(each -> new Assignment(each.column(), lower(each.value(), project.input(), below)))
            .toList();
    return new Plan.Project(below.build(), assignments);
  }

  private static Expr lower(Expr expr, Plan input, Projection below) {
    if (!(expr instanceof Expr.Subquery)) {
      return Exprs.mapChildren(expr, child -> lower(child, input, below));
    }
    if (!input.columns().containsAll(Exprs.columns(expr))) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "a subquery on a macro's argument that calls user code");
    }
    return Exprs.mayKeepState(expr) ? Exprs.mapChildren(expr, below::operand) : below.operand(expr);
  }

  /** Leaves the values that keep no state to DuckDB, in a projection below. */
  Plan.Project computeOtherValues(Plan.Project project) {
    Set<Assignment> below = new LinkedHashSet<>();
    List<Assignment> staged = new ArrayList<>();
    for (Assignment each : project.assignments()) {
      if (Exprs.mayKeepState(each.value())) {
        Exprs.columns(each.value()).forEach(read -> below.add(Assignment.keep(read)));
        staged.add(each);
      } else {
        below.add(each);
        staged.add(Assignment.keep(each.column()));
      }
    }
    return new Plan.Project(new Plan.Project(project.input(), List.copyOf(below)), staged);
  }
}
