package dev.skep.engine.plan;

import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.plan.Plan.WindowCall;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Questions about plans. */
public final class Plans {
  private Plans() {}

  /** The expressions of this operator, not those of its inputs. */
  public static List<Expr> expressions(Plan plan) {
    return switch (plan) {
      case Plan.Scan _, Plan.Shared _, Plan.Limit _, Plan.SetOperation _, Plan.Transform _ ->
          List.of();
      case Plan.Values values -> values.rows().stream().flatMap(List::stream).toList();
      case Plan.Project project ->
          project.assignments().stream().map(Plan.Assignment::value).toList();
      case Plan.Filter filter -> filter.conditions();
      case Plan.Join join -> join.conditions();
      case Plan.Sort sort -> sort.keys().stream().map(SortKey::value).toList();
      case Plan.Generate generate -> generate.arguments();
      case Plan.Window window ->
          window.calls().stream().flatMap(call -> operands(call).stream()).toList();
      case Plan.Aggregate aggregate -> {
        List<Expr> operands = new ArrayList<>(Exprs.refs(aggregate.keys()));
        aggregate.calls().forEach(call -> operands.addAll(call.arguments().values()));
        yield operands;
      }
    };
  }

  /** The arguments and keys of a window call. */
  public static List<Expr> operands(WindowCall call) {
    List<Expr> operands = new ArrayList<>(call.call().arguments().values());
    operands.addAll(call.partitionBy());
    call.orderBy().forEach(key -> operands.add(key.value()));
    return operands;
  }

  /** The columns that this operator's expressions read. */
  public static Set<Column> columnsRead(Plan plan) {
    Set<Column> columns = new LinkedHashSet<>();
    expressions(plan).forEach(expr -> Exprs.collectColumns(expr, columns));
    return columns;
  }

  /** The columns that a correlated subquery takes from the query around it. */
  public static Set<Column> outerColumns(Plan plan) {
    Set<Column> columns = columnsRead(plan);
    for (Plan input : plan.inputs()) {
      input.columns().forEach(columns::remove);
    }
    for (Plan input : plan.inputs()) {
      columns.addAll(outerColumns(input));
    }
    return columns;
  }

  /** Whether nobody can tell running it twice from running it once. */
  public static boolean isPure(Plan plan) {
    boolean runsUserCode =
        switch (plan) {
          case Plan.Transform _ -> true;
          case Plan.Generate generate -> generate.function().isUserCode();
          case Plan.Aggregate aggregate -> aggregate.calls().stream().anyMatch(Plans::isUserCode);
          case Plan.Window window ->
              window.calls().stream().map(WindowCall::call).anyMatch(Plans::isUserCode);
          default -> false;
        };
    return plan instanceof Plan.Shared
        || (!runsUserCode
            && expressions(plan).stream().allMatch(Plans::isPureThroughout)
            && plan.inputs().stream().allMatch(Plans::isPure));
  }

  private static boolean isPureThroughout(Expr expr) {
    return Exprs.isPure(expr)
        && !Exprs.anyPart(
            expr, part -> part instanceof Expr.Subquery subquery && !isPure(subquery.plan()));
  }

  private static boolean isUserCode(AggregateCall call) {
    return call.function().isUserCode();
  }

  /** Whether the query asked for its rows in one stream. */
  public static boolean isOneStream(Plan plan) {
    return lastSort(plan) != null;
  }

  /** Whether the query asked for its rows in an order. */
  public static boolean isSorted(Plan plan) {
    return lastSort(plan) instanceof Plan.Sort sort && !sort.keys().isEmpty();
  }

  private static Plan.@Nullable Sort lastSort(Plan plan) {
    return switch (plan) {
      case Plan.Sort sort -> sort;
      case Plan.Shared shared -> lastSort(shared.source());
      case Plan.Aggregate _, Plan.Window _ -> null;
      case Plan.Unary unary -> lastSort(unary.input());
      case Plan.Scan _, Plan.Values _, Plan.Join _, Plan.SetOperation _ -> null;
    };
  }

  /** The plan with exactly these of its columns, in this order. */
  public static Plan select(Plan plan, List<Column> columns) {
    return plan.columns().equals(columns)
        ? plan
        : new Plan.Project(plan, columns.stream().map(Plan.Assignment::keep).toList());
  }

  public static Plan filter(Plan plan, List<Expr> conditions) {
    return conditions.isEmpty() ? plan : new Plan.Filter(plan, List.copyOf(conditions));
  }
}
