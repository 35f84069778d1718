package dev.skep.engine.optimize;

import dev.skep.engine.builtin.Renderings;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.Projection;
import dev.skep.protocol.table.Split;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Computes a text from a small table's columns before the table is joined to a large one: once for
 * each of its rows, and not for each match. Such a call cannot fail and keeps a NULL, so neither
 * unmatched nor padded rows can tell.
 */
final class LookupValues {
  /** At this share of the join's bytes, little is wasted even if no row finds a match. */
  private static final int SMALL_SHARE = 16;

  private final Columns columns;

  private final IdentityHashMap<Plan.Scan, Long> sizes = new IdentityHashMap<>();

  LookupValues(Columns columns) {
    this.columns = columns;
  }

  Plan move(Plan plan) {
    return plan instanceof Plan.Project project && project.input() instanceof Plan.Join join
        ? new Move(join).from(project)
        : Plans.mapInputs(plan, this::move);
  }

  private static boolean isPlainText(Expr expr) {
    return expr instanceof Expr.Call call
        ? Renderings.isPlainText(call)
            && !Exprs.columns(call).isEmpty()
            && call.arguments().stream().allMatch(LookupValues::isPlainText)
        : expr instanceof Expr.Ref || expr instanceof Expr.Literal;
  }

  private long bytes(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? sizes.computeIfAbsent(scan, _ -> scan.listed().stream().mapToLong(Split::size).sum())
        : plan.inputs().stream().mapToLong(this::bytes).sum();
  }

  /** One select list over one tree of joins. */
  private final class Move {
    private final Plan.Join join;
    private final List<Plan> sides = new ArrayList<>();
    private final IdentityHashMap<Plan, Projection> computed = new IdentityHashMap<>();

    Move(Plan.Join join) {
      this.join = join;
      findTables(join);
    }

    Plan from(Plan.Project project) {
      List<Plan.Assignment> assignments =
          project.assignments().stream()
              .map(each -> new Plan.Assignment(each.column(), lower(each.value())))
              .toList();
      return new Plan.Project(rebuild(join), assignments);
    }

    private void findTables(Plan plan) {
      if (plan instanceof Plan.Join) {
        plan.inputs().forEach(this::findTables);
      } else if ((plan instanceof Plan.Filter filter ? filter.input() : plan)
          instanceof Plan.Scan) {
        sides.add(plan);
      }
    }

    private Expr lower(Expr expr) {
      if (!(expr instanceof Expr.Call)) {
        return expr;
      }
      if (isPlainText(expr)) {
        for (Plan side : sides) {
          if (Exprs.reads(expr, side.columns()) && bytes(side) * SMALL_SHARE < bytes(join)) {
            return computed.computeIfAbsent(side, _ -> new Projection(side, columns)).operand(expr);
          }
        }
      }
      return Exprs.mapChildren(expr, this::lower);
    }

    private Plan rebuild(Plan plan) {
      if (plan instanceof Plan.Join) {
        return Plans.mapInputs(plan, this::rebuild);
      }
      return computed.get(plan) instanceof Projection values ? values.build() : move(plan);
    }
  }
}
