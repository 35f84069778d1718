package dev.skep.engine.render;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.engine.table.TableReader;
import dev.skep.model.Table;
import dev.skep.protocol.table.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.conf.HiveConf;

/** Writes a plan for EXPLAIN: a line per operator, with each call marked as native or Java. */
public final class PlanText {
  private static final int MAX_LITERAL_LENGTH = 60;

  private final CallPlacement placement;
  private final Function<Plan.Scan, List<String>> columnNames;
  private final Map<Column, String> names = new HashMap<>();
  private final List<Plan> subqueries = new ArrayList<>();

  /** The function gives the names of all columns of a scan's table. */
  public PlanText(HiveConf conf, Function<Plan.Scan, List<String>> columnNames) {
    placement = new CallPlacement(conf);
    this.columnNames = columnNames;
  }

  public List<String> lines(Plan plan) {
    // Inputs come first, because scans name the columns.
    List<String> below = new ArrayList<>();
    plan.inputs().forEach(input -> below.addAll(lines(input)));
    int known = subqueries.size();
    List<String> lines = new ArrayList<>(List.of(line(plan)));
    int found = subqueries.size();
    for (int i = known; i < found; i++) {
      below.add("Subquery " + (i + 1));
      lines(subqueries.get(i)).forEach(line -> below.add("  " + line));
    }
    below.forEach(line -> lines.add("  " + line));
    return lines;
  }

  private String line(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan(scan);
      case Plan.Values values -> "Values: " + values.rows().size() + " row(s)";
      case Plan.Shared shared -> "Computed once: " + list(shared.columns(), this::name);
      case Plan.Project project -> "Project: " + list(project.assignments(), this::assignment);
      case Plan.Filter filter -> "Filter: " + list(filter.conditions(), this::text);
      case Plan.Join join -> "Join " + join.kind() + ": " + list(join.conditions(), this::text);
      case Plan.Aggregate aggregate ->
          "Aggregate by (%s)%s: %s"
              .formatted(
                  list(aggregate.keys(), this::name),
                  aggregate.sets() == null ? "" : " in " + aggregate.sets().sets().size() + " sets",
                  list(aggregate.calls(), this::aggregate));
      case Plan.Window window -> "Window: " + list(window.calls(), this::window);
      case Plan.Sort sort -> "Sort: " + list(sort.keys(), this::key);
      case Plan.Limit limit -> "Limit: " + limit.count() + " from row " + limit.offset();
      case Plan.SetOperation operation ->
          operation.kind().name().replace('_', ' ') + ": " + list(operation.columns(), this::name);
      case Plan.Generate generate ->
          "Generate%s: %s = %s"
              .formatted(
                  generate.outer() ? " outer" : "",
                  list(generate.produced(), this::name),
                  call(
                      generate.function().name(),
                      !GenerateSql.isNative(generate),
                      list(generate.arguments(), this::text)));
      case Plan.Transform transform ->
          "Transform: "
              + list(transform.columns(), this::name)
              + " = "
              + transform.script().command();
    };
  }

  private String scan(Plan.Scan scan) {
    List<String> all = columnNames.apply(scan);
    scan.byPosition()
        .forEach(
            (position, column) ->
                names.put(
                    column,
                    position == TableReader.FILE_NAME ? "input__file__name" : all.get(position)));
    Table table = scan.table().table();
    long kept = scan.listed().stream().map(Split::partition).distinct().count();
    String partitions =
        table.partitionColumns().isEmpty()
            ? ""
            : " (%d of %d partitions)".formatted(kept, scan.table().partitionCount());
    return "Scan "
        + scan.table().table().name()
        + partitions
        + ": "
        + list(scan.columns(), this::name);
  }

  private String assignment(Plan.Assignment assignment) {
    if (assignment.value() instanceof Expr.Ref ref) {
      names.put(assignment.column(), name(ref.column()));
      return name(ref.column());
    }
    return name(assignment.column()) + " = " + text(assignment.value());
  }

  private String aggregate(Plan.AggregateCall call) {
    String arguments =
        (call.arguments().distinct() ? "DISTINCT " : "")
            + list(call.arguments().values(), this::text);
    return name(call.column())
        + " = "
        + call(call.function().name(), placement.runsInJava(call), arguments);
  }

  private String window(Plan.WindowCall call) {
    return "%s per (%s) ordered by (%s)"
        .formatted(
            aggregate(call.call()),
            list(call.partitionBy(), this::text),
            list(call.orderBy(), this::key));
  }

  private String key(Plan.SortKey key) {
    return text(key.value()) + (key.descending() ? " DESC" : "");
  }

  private String text(Expr expr) {
    return text(expr, false);
  }

  private String text(Expr expr, boolean underJava) {
    boolean java =
        underJava
            ? !placement.isInput(expr)
            : expr instanceof Expr.Let
                || (expr instanceof Expr.Call call && placement.rendering(call) == null);
    String operands = list(Exprs.children(expr), child -> text(child, java));
    return switch (expr) {
      case Expr.Ref ref -> name(ref.column());
      case Expr.Literal literal -> literal(literal);
      case Expr.Call call -> call(call.function().name(), java, operands);
      case Expr.Field field -> "field(" + operands + ", " + field.index() + ")";
      case Expr.Let let -> "let(" + name(let.variable()) + " = " + operands + ")";
      case Expr.Subquery subquery -> {
        subqueries.add(subquery.plan());
        yield (operands + " " + subquery.kind() + " subquery " + subqueries.size()).strip();
      }
    };
  }

  private static String literal(Expr.Literal literal) {
    if (literal.value() == null) {
      return "NULL";
    }
    String text = StringUtils.abbreviate(literal.value().toString(), MAX_LITERAL_LENGTH);
    return Types.isText(literal.type()) ? "'" + text + "'" : text;
  }

  private static String call(String function, boolean java, String arguments) {
    return function + (java ? "[java](" : "[native](") + arguments + ")";
  }

  private String name(Column column) {
    return names.getOrDefault(column, "#" + column.id());
  }

  private static <T> String list(List<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", "));
  }
}
