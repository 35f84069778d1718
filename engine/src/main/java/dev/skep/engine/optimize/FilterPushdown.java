package dev.skep.engine.optimize;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.Join;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Moves pure conditions towards the scans. A condition that calls user code stays above all that
 * could guard it, unless it is the only key that a join has.
 */
final class FilterPushdown {
  private final JoinCalls joinCalls;
  private final PartitionPruner partitions;

  FilterPushdown(JoinCalls joinCalls, PartitionPruner partitions) {
    this.joinCalls = joinCalls;
    this.partitions = partitions;
  }

  /** The plan under the conditions. */
  Plan push(Plan plan, List<Expr> conditions) {
    List<Expr> rest = new ArrayList<>(conditions);
    Plan pushed =
        switch (plan) {
          case Plan.Values _, Plan.Shared _ -> plan;
          case Plan.Scan scan -> partitions.prune(scan, rest);
          case Plan.Filter filter -> intoFilter(filter, rest);
          case Plan.Project project -> intoProject(project, rest);
          case Plan.SetOperation operation -> intoSetOperation(operation, rest);
          case Join join -> intoJoin(join, rest);
          case Plan.Unary unary ->
              unary.withInput(push(unary.input(), takeMovable(rest, transparentColumns(unary))));
        };
    return Plans.filter(pushed, rest);
  }

  /** The columns on which a condition may as well be tested below the operator. */
  private static List<Column> transparentColumns(Plan.Unary plan) {
    return switch (plan) {
      case Plan.Sort sort -> sort.columns();
      case Plan.Generate generate -> seesOtherRows(generate) ? List.of() : generate.kept();
      case Plan.Aggregate aggregate -> aggregate.sets() == null ? aggregate.keys() : List.of();
      case Plan.Window window ->
          window.input().columns().stream()
              .filter(
                  column ->
                      window.calls().stream()
                          .allMatch(call -> call.partitionBy().contains(new Expr.Ref(column))))
              .toList();
      default -> List.of();
    };
  }

  /** Whether a row that is taken from its input may change what it makes of the others. */
  private static boolean seesOtherRows(Plan.Unary operator) {
    return Plans.expressions(operator).stream().anyMatch(Exprs::dependsOnOtherRows)
        || Plans.reliesOnArrangement(operator);
  }

  private Plan intoFilter(Plan.Filter filter, List<Expr> rest) {
    if (seesOtherRows(filter)) {
      return push(filter.input(), filter.conditions());
    }
    List<Expr> all = new ArrayList<>(filter.conditions());
    all.addAll(take(rest, _ -> true));
    return push(filter.input(), all);
  }

  private Plan intoProject(Plan.Project project, List<Expr> rest) {
    Map<Expr, Expr> values = new HashMap<>();
    List<Column> transparent = new ArrayList<>();
    if (!seesOtherRows(project)) {
      for (Plan.Assignment assignment : project.assignments()) {
        if (isCheapToRepeat(assignment.value())) {
          values.put(new Expr.Ref(assignment.column()), assignment.value());
          transparent.add(assignment.column());
        }
      }
    }
    return project.withInput(push(project.input(), over(values, takeMovable(rest, transparent))));
  }

  /** At most one column may occur, once, or a tower of projections would double it at each step. */
  private static boolean isCheapToRepeat(Expr value) {
    return isMovable(value) && countRefs(value) <= 1;
  }

  private static int countRefs(Expr expr) {
    return expr instanceof Expr.Ref
        ? 1
        : Exprs.children(expr).stream().mapToInt(FilterPushdown::countRefs).sum();
  }

  private Plan intoSetOperation(Plan.SetOperation operation, List<Expr> rest) {
    List<Expr> moved = takeMovable(rest, operation.columns());
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : operation.inputs()) {
      List<Column> inputColumns = input.columns();
      Map<Expr, Expr> renamed = new HashMap<>();
      for (int i = 0; i < inputColumns.size(); i++) {
        renamed.put(new Expr.Ref(operation.columns().get(i)), new Expr.Ref(inputColumns.get(i)));
      }
      inputs.add(Plans.select(push(input, over(renamed, moved)), inputColumns));
    }
    return new Plan.SetOperation(operation.kind(), inputs, operation.columns());
  }

  private Plan intoJoin(Join join, List<Expr> rest) {
    Join.Kind kind = join.kind();
    List<Column> leftColumns = join.left().columns();
    List<Column> rightColumns = join.right().columns();
    List<Expr> on = new ArrayList<>(join.conditions());
    if (kind == Join.Kind.INNER) {
      rest.addAll(0, take(on, _ -> true));
    }
    // WHERE may filter a side whose rows are never padded with NULLs, and ON one whose unmatched
    // rows are dropped.
    List<Expr> left =
        switch (kind) {
          case INNER, LEFT, SEMI, ANTI -> takeMovable(rest, leftColumns);
          case RIGHT -> takeMovable(on, leftColumns);
          case FULL -> new ArrayList<>();
        };
    List<Expr> right =
        switch (kind) {
          case INNER, RIGHT -> takeMovable(rest, rightColumns);
          case LEFT, SEMI, ANTI -> takeMovable(on, rightColumns);
          case FULL -> new ArrayList<>();
        };
    if (kind == Join.Kind.INNER) {
      on.addAll(takeMovable(rest, join.columns()));
      left.addAll(take(rest, condition -> isKeyWithin(join.left(), condition)));
      right.addAll(take(rest, condition -> isKeyWithin(join.right(), condition)));
      if (JoinCalls.needsCallsForKey(join, on, rest)) {
        left.addAll(take(rest, condition -> Exprs.reads(condition, leftColumns)));
        right.addAll(take(rest, condition -> Exprs.reads(condition, rightColumns)));
        on.addAll(take(rest, condition -> JoinCalls.isKey(join, condition)));
      }
    }
    return joinCalls.place(new Join(kind, push(join.left(), left), push(join.right(), right), on));
  }

  private static boolean isKeyWithin(Plan plan, Expr condition) {
    return plan instanceof Join join
        && join.kind() == Join.Kind.INNER
        && (JoinCalls.isKey(join, condition)
            || isKeyWithin(join.left(), condition)
            || isKeyWithin(join.right(), condition));
  }

  private static List<Expr> over(Map<Expr, Expr> values, List<Expr> conditions) {
    return conditions.stream().map(condition -> Exprs.replace(condition, values)).toList();
  }

  static boolean isMovable(Expr condition) {
    return Exprs.isPure(condition) && !Exprs.hasSubquery(condition);
  }

  /** Removes and returns the pure conditions on these columns alone. */
  static List<Expr> takeMovable(List<Expr> conditions, Collection<Column> columns) {
    return take(conditions, condition -> isMovable(condition) && Exprs.reads(condition, columns));
  }

  private static List<Expr> take(List<Expr> conditions, Predicate<Expr> test) {
    List<Expr> taken = new ArrayList<>();
    conditions.removeIf(condition -> test.test(condition) && taken.add(condition));
    return taken;
  }
}
