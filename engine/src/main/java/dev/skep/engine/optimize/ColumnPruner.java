package dev.skep.engine.optimize;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Drops the columns that nothing uses, so that they are neither read nor computed. */
final class ColumnPruner {
  private ColumnPruner() {}

  /** A plan with at least those of its columns that are needed. */
  static Plan prune(Plan plan, Set<Column> needed) {
    return switch (plan) {
      case Plan.Values _, Plan.Shared _ -> plan;
      case Plan.Scan scan -> {
        Map<Integer, Column> wanted = new TreeMap<>(scan.byPosition());
        wanted.values().retainAll(needed);
        yield new Plan.Scan(scan.table(), wanted, scan.domain(), scan.splits(), scan.partitions());
      }
      case Plan.Project project -> {
        Plan.Project kept =
            new Plan.Project(
                project.input(), only(project.assignments(), Plan.Assignment::column, needed));
        Plan input = prune(kept.input(), Plans.columnsRead(kept));
        boolean computes =
            !kept.assignments().stream()
                .allMatch(each -> each.equals(Plan.Assignment.keep(each.column())));
        yield computes ? kept.withInput(input) : input;
      }
      case Plan.Aggregate aggregate ->
          pruneInput(
              new Plan.Aggregate(
                  aggregate.input(),
                  aggregate.keys(),
                  aggregate.sets(),
                  only(aggregate.calls(), Plan.AggregateCall::column, needed)),
              Set.of());
      case Plan.Window window -> {
        List<Plan.WindowCall> calls = only(window.calls(), each -> each.call().column(), needed);
        yield calls.isEmpty()
            ? prune(window.input(), needed)
            : pruneInput(new Plan.Window(window.input(), calls), needed);
      }
      case Plan.Generate generate ->
          pruneInput(
              new Plan.Generate(
                  generate.input(),
                  generate.function(),
                  generate.arguments(),
                  generate.outer(),
                  only(generate.kept(), column -> column, needed),
                  generate.produced()),
              needed);
      case Plan.Transform transform ->
          transform.withInput(exactly(transform.input(), transform.input().columns()));
      case Plan.Unary unary -> pruneInput(unary, needed);
      case Plan.Join join -> {
        Set<Column> read = with(needed, join);
        yield new Plan.Join(
            join.kind(), prune(join.left(), read), prune(join.right(), read), join.conditions());
      }
      case Plan.SetOperation operation -> pruneSetOperation(operation, needed);
    };
  }

  private static Plan pruneSetOperation(Plan.SetOperation operation, Set<Column> needed) {
    List<Column> columns = operation.columns();
    boolean comparesRows = operation.kind() != Plan.SetOperation.Kind.UNION_ALL;
    List<Integer> positions =
        IntStream.range(0, columns.size())
            .filter(position -> comparesRows || needed.contains(columns.get(position)))
            .boxed()
            .toList();
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : operation.inputs()) {
      inputs.add(exactly(input, positions.stream().map(input.columns()::get).toList()));
    }
    return new Plan.SetOperation(
        operation.kind(), inputs, positions.stream().map(columns::get).toList());
  }

  private static Plan exactly(Plan plan, List<Column> columns) {
    return Plans.select(prune(plan, new HashSet<>(columns)), columns);
  }

  private static Plan pruneInput(Plan.Unary plan, Set<Column> passedOn) {
    return plan.withInput(prune(plan.input(), with(passedOn, plan)));
  }

  private static Set<Column> with(Set<Column> needed, Plan reader) {
    Set<Column> columns = Plans.columnsRead(reader);
    columns.addAll(needed);
    return columns;
  }

  private static <T> List<T> only(List<T> items, Function<T, Column> column, Set<Column> needed) {
    return items.stream().filter(item -> needed.contains(column.apply(item))).toList();
  }
}
