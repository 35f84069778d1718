package dev.skep.spark.plan;

import dev.skep.engine.plan.Arrangement;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.plan.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNot;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** Gives subqueries their rows. A filter's IN or EXISTS becomes a join, which scales further. */
final class Subqueries {
  private final Distributor.Builtins builtins;
  private final Function<Plan, Flow> flows;

  Subqueries(Distributor.Builtins builtins, Function<Plan, Flow> flows) {
    this.builtins = builtins;
    this.flows = flows;
  }

  /**
   * The operator, with each part of a subquery that reads no outer column computed beforehand and
   * given whole to every task. Adds the inputs that this takes.
   */
  Plan supply(Plan operator, boolean single, List<Fragment.Input> inputs) {
    return Plans.mapSubqueries(operator, plan -> within(plan, single, inputs));
  }

  private Plan within(Plan plan, boolean single, List<Fragment.Input> inputs) {
    if (isClosed(plan)) {
      return flows.apply(plan).whole(single, inputs);
    }
    return supply(Plans.mapInputs(plan, input -> within(input, single, inputs)), single, inputs);
  }

  /** The filter with one of its subqueries as a semi or anti join, or null if none can be. */
  @Nullable Plan asJoins(Plan.Filter filter) {
    if (Arrangement.of(filter).matters()) {
      return null;
    }
    List<Expr> before =
        filter.conditions().stream()
            .filter(each -> Exprs.isPure(each) && !Exprs.hasSubquery(each))
            .toList();
    for (Expr condition : filter.conditions()) {
      if (Exprs.isPure(condition)
          && asJoin(Plans.filter(filter.input(), before), condition) instanceof Plan join) {
        List<Expr> after = new ArrayList<>(filter.conditions());
        after.removeAll(before);
        after.remove(condition);
        return Plans.filter(join, after);
      }
    }
    return null;
  }

  private @Nullable Plan asJoin(Plan left, Expr condition) {
    boolean negated = Exprs.isCallOf(condition, GenericUDFOPNot.class);
    if (!((negated ? Exprs.children(condition).getFirst() : condition)
        instanceof Expr.Subquery subquery)) {
      return null;
    }
    Plan right = subquery.plan();
    if (subquery.kind() == Expr.Subquery.Kind.EQUAL_ANY && !negated && isClosed(right)) {
      List<Expr> equalities = new ArrayList<>();
      for (Expr operand : subquery.operands()) {
        if (!Types.isPrimitive(operand.type()) || Exprs.hasSubquery(operand)) {
          return null;
        }
        equalities.add(
            new Expr.Call(
                (ScalarFunction) builtins.named("="),
                List.of(operand, new Expr.Ref(right.columns().get(equalities.size()))),
                TypeInfoFactory.booleanTypeInfo));
      }
      return new Plan.Join(Plan.Join.Kind.SEMI, left, right, equalities);
    }
    while (right instanceof Plan.Project project) {
      right = project.input();
    }
    if (subquery.kind() == Expr.Subquery.Kind.EXISTS
        && right instanceof Plan.Filter(Plan rows, List<Expr> conditions)
        && isClosed(rows)
        && conditions.stream().allMatch(each -> Exprs.isPure(each) && !Exprs.hasSubquery(each))) {
      List<Expr> own =
          conditions.stream()
              .filter(each -> rows.columns().containsAll(Exprs.columns(each)))
              .toList();
      List<Expr> correlated = conditions.stream().filter(each -> !own.contains(each)).toList();
      return correlated.isEmpty()
          ? null
          : new Plan.Join(
              negated ? Plan.Join.Kind.ANTI : Plan.Join.Kind.SEMI,
              left,
              Plans.filter(rows, own),
              correlated);
    }
    return null;
  }

  private static boolean isClosed(Plan plan) {
    return Plans.outerColumns(plan).isEmpty();
  }
}
