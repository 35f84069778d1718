package dev.skep.engine.render;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.physical.CallPlacement;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.stage.Stages;
import dev.skep.protocol.table.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes a physical plan in DuckDB's SQL, and runs nothing. Columns go by their ids and constants
 * through {@link Execution#literal}, so none of the user's text is in it.
 */
public final class PlanSql {
  private static final int FEW_BYTES = 64 << 10;

  private final Execution execution;
  private final Stages stages;
  private final CallPlacement placement;
  private final Columns columns;
  private final ExpressionSql expressions;
  private final AggregateSql aggregates;
  private final IdentityHashMap<Plan, String> supplied = new IdentityHashMap<>();
  private final Set<Plan> limited = Collections.newSetFromMap(new IdentityHashMap<>());

  public PlanSql(Execution execution, Stages stages, CallPlacement placement, Columns columns) {
    this.execution = execution;
    this.stages = stages;
    this.placement = placement;
    this.columns = columns;
    expressions = new ExpressionSql(execution, placement, columns, this::select);
    aggregates = new AggregateSql(execution, placement, expressions);
  }

  /** Has a SELECT stand for an operator, as it must for each scan and shared source. */
  public void supply(Plan operator, String select) {
    supplied.put(operator, select);
  }

  /** A SELECT of the plan's columns. */
  public String select(Plan plan) {
    if (supplied.get(plan) instanceof String select) {
      return select;
    }
    return switch (plan) {
      case Plan.Scan _, Plan.Lanes _, Plan.Transform _ ->
          throw new IllegalStateException("no SQL stands for " + plan.getClass());
      case Plan.Values values -> values(values);
      case Plan.Shared shared -> renamed(select(shared.source()), shared.columns());
      case Plan.Stage stage ->
          selectOf(plan.columns()) + " FROM " + stages.source(stage, select(stage.input()));
      case Plan.Numbered(Plan input, Column place) ->
          "SELECT *, row_number() OVER () AS %s FROM (%s)"
              .formatted(place.sqlName(), select(input));
      case Plan.Project project -> project(project);
      case Plan.Filter _ -> selectOf(plan.columns()) + from(plan);
      case Plan.Join _ -> selectOf(plan.columns()) + from(plan);
      case Plan.Aggregate aggregate -> aggregate(aggregate);
      case Plan.Window window -> window(window);
      case Plan.Sort sort ->
          selectOf(plan.columns()) + from(sort.input()) + AggregateSql.orderBy(sort.keys());
      case Plan.Limit limit -> limit(limit);
      case Plan.SetOperation operation -> setOperation(operation);
      case Plan.Generate generate ->
          GenerateSql.select(generate, select(generate.input()), execution);
    };
  }

  /** The queries of a window operator that needs several, or null. */
  public @Nullable RunningWindowSql running(Plan.Window window) {
    List<Plan.WindowCall> calls = placement.runningCalls(window);
    return calls.isEmpty()
        ? null
        : new RunningWindowSql(window, calls, from(window.input()), stages, aggregates, columns);
  }

  /** One of the streams of a distributing sort, from a table of its input. */
  public static String lane(Plan.Sort sort, String table, int lane, int count) {
    return "%s FROM %s WHERE %s = %d%s"
        .formatted(
            selectOf(sort.columns()),
            table,
            bucket(names(sort.distribution()), count),
            lane,
            AggregateSql.orderBy(sort.keys()));
  }

  /** Hashed twice, or the rows of one bucket would crowd a part of DuckDB's own hash tables. */
  public static String bucket(String keys, int count) {
    return "hash(hash(" + keys + ")) % " + count;
  }

  /**
   * Bytes that compare as rows do in this order. The last key keeps a short one from being a
   * number.
   */
  public static String sortKey(List<Plan.SortKey> order) {
    return order.stream()
        .map(
            key ->
                "%s, '%s', "
                    .formatted(
                        ((Expr.Ref) key.value()).column().sqlName(),
                        AggregateSql.direction(key).strip()))
        .collect(Collectors.joining("", "create_sort_key(", "'', 'ASC NULLS LAST')"));
  }

  /** The rows of these tables, one after the other. */
  public static String all(List<String> tables) {
    return tables.stream()
        .map(table -> "SELECT * FROM " + table)
        .collect(Collectors.joining(" UNION ALL "));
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
    if (plan instanceof Plan.Filter filter) {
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

  private static String renamed(String select, List<Column> columns) {
    return columns.isEmpty()
        ? select
        : "SELECT * FROM (" + select + ") AS u(" + names(columns) + ")";
  }

  private String project(Plan.Project project) {
    List<String> items = new ArrayList<>();
    for (Plan.Assignment each : project.assignments()) {
      items.add(expressions.sql(each.value()) + " AS " + each.column().sqlName());
    }
    return selectItems(items) + from(project.input());
  }

  private String limit(Plan.Limit limit) {
    Plan below = limit.input();
    while (below instanceof Plan.Project project) {
      below = project.input();
    }
    limited.add(below);
    return "%s FROM (%s) LIMIT %d OFFSET %d"
        .formatted(selectOf(limit.columns()), select(limit.input()), limit.count(), limit.offset());
  }

  private String window(Plan.Window window) {
    List<String> items = new ArrayList<>();
    window.input().columns().forEach(column -> items.add(column.sqlName()));
    window.calls().forEach(call -> items.add(aggregates.windowItem(call)));
    return selectItems(items) + from(window.input()) + AggregateSql.orderBy(outputOrder(window));
  }

  /** Hive's one reducer gives rows in the last window's order, which is cheap if few are wanted. */
  private List<Plan.SortKey> outputOrder(Plan.Window window) {
    if (window.calls().isEmpty() || !(limited.contains(window) || hasFewRows(window))) {
      return List.of();
    }
    Plan.WindowCall last = window.calls().getLast();
    return Stream.concat(
            last.partitionBy().stream().map(key -> new Plan.SortKey(key, false, true)),
            last.orderBy().stream())
        .toList();
  }

  /**
   * Whether the input is so small that an order costs nothing. Joins and functions may multiply
   * rows.
   */
  private static boolean hasFewRows(Plan.Unary operator) {
    return bytesRead(operator.input()) <= FEW_BYTES && Plans.outerColumns(operator).isEmpty();
  }

  private static double bytesRead(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan.listed().stream().mapToDouble(Split::size).sum();
      case Plan.Join _, Plan.Generate _, Plan.Transform _, Plan.Stage _ -> Double.POSITIVE_INFINITY;
      // These stand for the rows that a task of a cluster is fed.
      case Plan.Values values when values.rows().isEmpty() -> Double.POSITIVE_INFINITY;
      default -> plan.inputs().stream().mapToDouble(PlanSql::bytesRead).sum();
    };
  }

  private String aggregate(Plan.Aggregate aggregate) {
    Plan input = aggregate.input();
    // Hive reads few rows in one task, so that collect_list and percentile_approx always agree.
    if (!(input instanceof Plan.Numbered)
        && aggregate.calls().stream().anyMatch(placement::runsInJava)
        && hasFewRows(aggregate)) {
      input = new Plan.Numbered(input, columns.create(TypeInfoFactory.longTypeInfo));
    }
    String order = input instanceof Plan.Numbered rows ? " ORDER BY " + rows.place().sqlName() : "";
    List<String> items = AggregateSql.keys(aggregate);
    for (Plan.AggregateCall call : aggregate.calls()) {
      items.add(aggregates.call(call, order, "") + " AS " + call.column().sqlName());
    }
    return selectItems(items) + from(input) + AggregateSql.groupBy(aggregate);
  }

  private String setOperation(Plan.SetOperation operation) {
    String operator = ") " + operation.kind().name().replace('_', ' ') + " (";
    String body =
        operation.inputs().stream()
            .map(this::select)
            .collect(Collectors.joining(operator, "(", ")"));
    return renamed(body, operation.columns());
  }
}
