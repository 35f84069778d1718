package dev.skep.engine.render;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.stage.Stages;
import dev.skep.engine.table.TableReader;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Writes a plan in DuckDB's SQL. Columns go by their ids and constants through {@link
 * Execution#literal}, so none of the user's text is in it.
 */
public final class PlanSql {
  private final Execution execution;
  private final Stages stages;
  private final TableReader tables;
  private final ExpressionSql expressions;
  private final AggregateSql aggregates;
  private final WindowSql windows;
  private final IdentityHashMap<Plan, String> sharedTables = new IdentityHashMap<>();

  public PlanSql(
      StatementContext context,
      Execution execution,
      Stages stages,
      TableReader tables,
      Columns columns) {
    this.execution = execution;
    this.stages = stages;
    this.tables = tables;
    CallPlacement placement = new CallPlacement(context.conf());
    expressions = new ExpressionSql(execution, placement, columns, this::select);
    aggregates = new AggregateSql(execution, placement, expressions);
    windows = new WindowSql(execution, stages, aggregates, columns);
  }

  /** A SELECT of the plan's columns. Shared sources are computed on the way. */
  public String select(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> tables.sql(scan);
      case Plan.Values values -> values(values);
      case Plan.Shared shared -> shared(shared);
      case Plan.Project project -> project(project);
      case Plan.Filter filter -> filter(filter);
      case Plan.Join _ -> selectOf(plan.columns()) + from(plan);
      case Plan.Aggregate aggregate -> aggregate(aggregate);
      case Plan.Window window -> windows.select(window, from(window.input()));
      case Plan.Sort sort ->
          selectOf(plan.columns()) + from(sort.input()) + AggregateSql.orderBy(sort.keys());
      case Plan.Limit limit ->
          "%s FROM (%s) LIMIT %d OFFSET %d"
              .formatted(
                  selectOf(plan.columns()), select(limit.input()), limit.count(), limit.offset());
      case Plan.SetOperation operation -> setOperation(operation);
      case Plan.Generate generate ->
          GenerateSql.select(generate, select(generate.input()), execution, stages);
      case Plan.Transform transform -> {
        Plan input = transform.input();
        yield selectOf(plan.columns())
            + " FROM "
            + stages.transform(select(input), input.columns(), transform.script(), plan.columns());
      }
    };
  }

  static String names(List<Column> columns) {
    return columns.stream().map(Column::sqlName).collect(Collectors.joining(", "));
  }

  static String selectOf(List<Column> columns) {
    return selectItems(columns.stream().map(Column::sqlName).toList());
  }

  /** SQL has no rows without columns. */
  static String selectItems(List<String> items) {
    return "SELECT " + (items.isEmpty() ? "true" : String.join(", ", items));
  }

  /** The FROM and WHERE clauses that give the plan's rows. */
  private String from(Plan plan) {
    if (plan instanceof Plan.Filter filter
        && filter.conditions().stream().allMatch(Exprs::isPure)) {
      return " FROM " + item(filter.input()) + " WHERE " + conjunction(filter.conditions());
    }
    return " FROM " + item(plan);
  }

  /** Joins stay one tree, within which DuckDB may reorder them. */
  private String item(Plan plan) {
    if (!(plan instanceof Plan.Join join)) {
      return "(" + select(plan) + ")";
    }
    return "(%s %s JOIN %s ON %s)"
        .formatted(
            item(join.left()), join.kind(), item(join.right()), conjunction(join.conditions()));
  }

  private String conjunction(List<Expr> conditions) {
    return conditions.isEmpty() ? "true" : String.join(" AND ", expressions.all(conditions));
  }

  private String values(Plan.Values values) {
    if (values.columns().isEmpty()) {
      return "SELECT true";
    }
    StringJoiner rows = new StringJoiner("), (", "(", ")");
    values.rows().forEach(row -> rows.add(String.join(", ", expressions.all(row))));
    return "SELECT * FROM (VALUES " + rows + ") AS v(" + names(values.columns()) + ")";
  }

  /** A table rather than a CTE, because stages run their inputs as queries of their own. */
  private String shared(Plan.Shared shared) {
    String table = sharedTables.get(shared.source());
    if (table == null) {
      table = execution.materialize(select(shared.source()));
      sharedTables.put(shared.source(), table);
    }
    String alias = shared.columns().isEmpty() ? "" : " AS s(" + names(shared.columns()) + ")";
    return "SELECT * FROM " + table + alias;
  }

  /** Has the readings of a shared source take their rows from a FROM item, without computing it. */
  public void supply(Plan source, String from) {
    sharedTables.put(source, from);
  }

  private String project(Plan.Project project) {
    List<Expr> values = Plans.expressions(project);
    if (values.stream().anyMatch(Exprs::isStateful)) {
      if (values.stream().anyMatch(Exprs::hasSubquery)) {
        throw new SkepException(ErrorCode.UNSUPPORTED, "a subquery beside a stateful function");
      }
      Plan input = project.input();
      return selectOf(project.columns())
          + " FROM "
          + stages.project(select(input), input.columns(), values, project.columns());
    }
    List<String> items = new ArrayList<>();
    for (Plan.Assignment each : project.assignments()) {
      items.add(expressions.sql(each.value()) + " AS " + each.column().sqlName());
    }
    return selectItems(items) + from(project.input());
  }

  /**
   * In a WHERE clause DuckDB would reorder user calls, and sink them below joins. So each such
   * condition is computed in a select list, over the rows that the others have let through.
   */
  private String filter(Plan.Filter filter) {
    List<Expr> pure = filter.conditions().stream().filter(Exprs::isPure).toList();
    String select = selectOf(filter.columns());
    String from = from(Plans.filter(filter.input(), pure));
    for (Expr condition : filter.conditions()) {
      if (Exprs.isStateful(condition)) {
        throw new SkepException(
            ErrorCode.SEMANTIC, "Stateful UDF's can only be invoked in the SELECT list");
      }
      if (!Exprs.isPure(condition)) {
        from =
            " FROM ("
                + select
                + ", "
                + expressions.sql(condition)
                + " AS keep"
                + from
                + ") WHERE keep";
      }
    }
    return select + from;
  }

  private String aggregate(Plan.Aggregate aggregate) {
    Plan input = aggregate.input();
    // People sort a subquery so that collect_list and its kin see the rows in that order.
    boolean ordered =
        Plans.isSorted(input) && aggregate.calls().stream().anyMatch(aggregates::runsInJava);
    List<String> items = AggregateSql.keys(aggregate);
    for (Plan.AggregateCall call : aggregate.calls()) {
      items.add(
          aggregates.call(call, ordered ? " ORDER BY place" : "", "")
              + " AS "
              + call.column().sqlName());
    }
    String from =
        ordered
            ? " FROM (SELECT *, row_number() OVER () AS place FROM (" + select(input) + "))"
            : from(input);
    return selectItems(items) + from + AggregateSql.groupBy(aggregate);
  }

  private String setOperation(Plan.SetOperation operation) {
    String operator = ") " + operation.kind().name().replace('_', ' ') + " (";
    String body =
        operation.inputs().stream()
            .map(this::select)
            .collect(Collectors.joining(operator, "(", ")"));
    return operation.columns().isEmpty()
        ? body
        : "SELECT * FROM (" + body + ") AS u(" + names(operation.columns()) + ")";
  }
}
