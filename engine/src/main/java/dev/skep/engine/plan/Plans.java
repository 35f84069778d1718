package dev.skep.engine.plan;

import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.plan.Plan.WindowCall;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Questions about plans. */
public final class Plans {
  private Plans() {}

  /** The expressions of this operator, not those of its inputs. */
  public static List<Expr> expressions(Plan plan) {
    return switch (plan) {
      case Plan.Scan _,
          Plan.Shared _,
          Plan.Limit _,
          Plan.SetOperation _,
          Plan.Transform _,
          Plan.Lanes _,
          Plan.Numbered _ ->
          List.of();
      case Plan.Stage stage -> expressions(stage.operator());
      case Plan.Values values -> values.rows().stream().flatMap(List::stream).toList();
      case Plan.Project project ->
          project.assignments().stream().map(Plan.Assignment::value).toList();
      case Plan.Filter filter -> filter.conditions();
      case Plan.Join join -> join.conditions();
      case Plan.Sort sort ->
          Stream.concat(
                  sort.keys().stream().map(SortKey::value),
                  Exprs.refs(sort.distribution()).stream())
              .toList();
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
    if (plan instanceof Plan.Shared) {
      return Set.of();
    }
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
        switch (plan instanceof Plan.Stage stage ? stage.operator() : plan) {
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

  /**
   * Whether it runs code that may keep state, on rows that the query has ordered or distributed.
   */
  public static boolean reliesOnArrangement(Plan.Unary operator) {
    boolean mayKeepState =
        operator instanceof Plan.Generate generate
            ? generate.function().isUserCode()
            : expressions(operator).stream().anyMatch(Exprs::mayKeepState);
    return mayKeepState && Arrangement.of(operator.input()).matters();
  }

  /** The operator's inputs, and then the plans of its subqueries. */
  public static List<Plan> below(Plan plan) {
    List<Plan> below = new ArrayList<>(plan.inputs());
    expressions(plan).forEach(expr -> addSubqueries(expr, below));
    return below;
  }

  private static void addSubqueries(Expr expr, List<Plan> plans) {
    Exprs.children(expr).forEach(child -> addSubqueries(child, plans));
    if (expr instanceof Expr.Subquery subquery) {
      plans.add(subquery.plan());
    }
  }

  /** The same operator over changed inputs. A shared source is left alone. */
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> change) {
    return switch (plan) {
      case Plan.Scan _, Plan.Values _, Plan.Shared _ -> plan;
      case Plan.Unary unary -> unary.withInput(change.apply(unary.input()));
      case Plan.Join join ->
          new Plan.Join(
              join.kind(),
              change.apply(join.left()),
              change.apply(join.right()),
              join.conditions());
      case Plan.SetOperation operation ->
          new Plan.SetOperation(
              operation.kind(),
              operation.inputs().stream().map(change).toList(),
              operation.columns());
    };
  }

  /** The same operator, with the plans of its own subqueries changed. */
  public static Plan mapSubqueries(Plan plan, UnaryOperator<Plan> change) {
    if (expressions(plan).stream().noneMatch(Exprs::hasSubquery)) {
      return plan;
    }
    UnaryOperator<Expr> within = expr -> mapSubqueries(expr, change);
    return switch (plan) {
      case Plan.Values values ->
          new Plan.Values(
              values.columns(),
              values.rows().stream().map(row -> row.stream().map(within).toList()).toList());
      case Plan.Project project ->
          new Plan.Project(
              project.input(),
              project.assignments().stream()
                  .map(each -> new Plan.Assignment(each.column(), within.apply(each.value())))
                  .toList());
      case Plan.Filter filter ->
          new Plan.Filter(filter.input(), filter.conditions().stream().map(within).toList());
      case Plan.Join join ->
          new Plan.Join(
              join.kind(),
              join.left(),
              join.right(),
              join.conditions().stream().map(within).toList());
      default -> plan;
    };
  }

  private static Expr mapSubqueries(Expr expr, UnaryOperator<Plan> change) {
    Expr changed = Exprs.mapChildren(expr, child -> mapSubqueries(child, change));
    return changed instanceof Expr.Subquery subquery
        ? new Expr.Subquery(
            subquery.kind(), subquery.operands(), change.apply(subquery.plan()), subquery.type())
        : changed;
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
