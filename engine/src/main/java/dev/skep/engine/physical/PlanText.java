package dev.skep.engine.physical;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.engine.table.TableReader;
import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * Writes a physical plan for EXPLAIN: a line per operator, with each call marked as native or Java.
 */
public final class PlanText {
  private static final int MAX_LITERAL_LENGTH = 60;

  private final CallPlacement placement;
  private final Function<Plan.Scan, List<TableColumn>> tableColumns;
  private final Map<Column, String> names = new HashMap<>();
  private final List<Plan> subqueries = new ArrayList<>();
  private boolean inStage;
  private final Set<Plan> shown = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The function gives all columns of a scan's table. */
  public PlanText(CallPlacement placement, Function<Plan.Scan, List<TableColumn>> tableColumns) {
    this.placement = placement;
    this.tableColumns = tableColumns;
  }

  public List<String> lines(Plan plan) {
    // Inputs come first, because scans name the columns.
    List<String> below = new ArrayList<>();
    if (!(plan instanceof Plan.Shared shared) || shown.add(shared.source())) {
      plan.inputs().forEach(input -> below.addAll(lines(input)));
    }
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
      case Plan.Window window ->
          "Window: "
              + list(
                  window.calls(),
                  call ->
                      window(call)
                          + (placement.runningCalls(window).contains(call) ? " in one pass" : ""));
      case Plan.Sort sort -> sort(sort);
      case Plan.Stage stage ->
          "Stage (%s, about %d rows) %s"
              .formatted(
                  stage.serial() ? "one instance in order" : "parallel",
                  stage.rows(),
                  staged(stage.operator()));
      case Plan.Lanes lanes ->
          "In parallel by (" + list(lanes.start().distribution(), this::name) + ")";
      case Plan.Numbered numbered -> "Number in order: " + name(numbered.place());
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
                      !CallPlacement.isUnnest(generate),
                      list(generate.arguments(), this::text)));
      case Plan.Transform transform ->
          "Transform: "
              + list(transform.columns(), this::name)
              + " = "
              + transform.script().command();
    };
  }

  private String staged(Plan operator) {
    inStage = true;
    String line = line(operator);
    inStage = false;
    return line;
  }

  private String sort(Plan.Sort sort) {
    String keys = list(sort.keys(), this::key);
    return sort.distribution().isEmpty()
        ? "Sort: " + keys
        : "Distribute by (%s)%s"
            .formatted(
                list(sort.distribution(), this::name), keys.isEmpty() ? "" : " and sort: " + keys);
  }

  private String scan(Plan.Scan scan) {
    List<TableColumn> all = tableColumns.apply(scan);
    scan.byPosition()
        .forEach(
            (position, column) ->
                names.put(
                    column,
                    position == TableReader.ROW_POSITION
                        ? "row position"
                        : position == TableReader.FILE_NAME
                            ? "input__file__name"
                            : all.get(position).name()));
    Table table = scan.table().table();
    if (scan.splits() == null) {
      return "Scan " + table.name() + ": " + list(scan.columns(), this::name);
    }
    String partitions =
        table.partitionColumns().isEmpty()
            ? ""
            : scan.table().partitionCount() == TableSnapshot.UNCOUNTED
                ? scan.partitions().size() + " partitions, "
                : "%d of %d partitions, "
                    .formatted(scan.partitions().size(), scan.table().partitionCount());
    return "Scan %s (%s%d files, %d bytes): %s%s"
        .formatted(
            table.name(),
            partitions,
            scan.listed().size(),
            scan.listed().stream().mapToLong(Split::size).sum(),
            list(scan.columns(), this::name),
            scan.domain().equals(Domain.ALL)
                ? ""
                : "; pushed down: " + String.join(", ", scan.domain().show(all)));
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
    return text(key.value())
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending()
            ? ""
            : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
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
      case Expr.Call call -> call(call.function().name(), java || inStage, operands);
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
