package dev.skep.spark.plan;

import dev.skep.engine.plan.Arrangement;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.protocol.table.Split;
import dev.skep.spark.wire.Work;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Cuts one statement's plans into fragments, wherever rows must meet that are in different tasks.
 */
public final class Distributor {

  private final Function<Plan.Scan, List<Split>> files;
  private final Sizing sizing;
  private final Aggregations aggregations;
  private final Joins joins;
  private final Sorts sorts;
  private final Subqueries subqueries;
  private final IdentityHashMap<Plan, Stored> stored = new IdentityHashMap<>();

  /** Finds one of Hive's built-ins by its name. */
  public interface Builtins {
    dev.skep.engine.plan.Function named(String name);
  }

  private record Stored(Flow flow, Fragment.Exchange exchange) {}

  public Distributor(
      Builtins builtins, Columns columns, Function<Plan.Scan, List<Split>> files, Sizing sizing) {
    this.files = files;
    this.sizing = sizing;
    aggregations = new Aggregations(builtins, columns, this::together);
    subqueries = new Subqueries(builtins, this::flow);
    sorts = new Sorts(columns, (ScalarFunction) builtins.named("murmur_hash"), sizing);
    joins = new Joins(columns, sizing, subqueries);
  }

  /** The last fragments of the plan, whose tasks give its rows in order. */
  public List<Fragment> distribute(Plan plan) {
    return flow(plan).fragments();
  }

  private Flow flow(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> Scans.flow(scan, files.apply(scan), sizing);
      case Plan.Values values -> {
        List<Fragment.Input> inputs = new ArrayList<>();
        yield Flow.of(subqueries.supply(values, true, inputs), inputs, 1, 0);
      }
      case Plan.Shared shared -> shared(shared);
      case Plan.Filter filter when subqueries.asJoins(filter) instanceof Plan joined ->
          flow(joined);
      case Plan.Project _, Plan.Filter _, Plan.Generate _, Plan.Transform _ ->
          rowByRow((Plan.Unary) plan, false);
      case Plan.Stage stage ->
          rowByRow(
              stage,
              stage.serial()
                  && Arrangement.of(stage).distribution() != Arrangement.Distribution.BY_KEY);
      case Plan.Numbered numbered -> rowByRow(numbered, true);
      // A task is a lane.
      case Plan.Lanes lanes -> flow(lanes.input());
      case Plan.Sort sort when sort.distribution().isEmpty() ->
          sorts.sort(sort, flow(sort.input()));
      case Plan.Sort sort ->
          together(flow(sort.input()), sort.distribution()).each(sort::withInput);
      case Plan.Limit(Plan.Sort sort, long offset, long count) ->
          Sorts.first(flow(sort.input()), sort::withInput, offset, count);
      case Plan.Limit(Plan input, long offset, long count) ->
          Sorts.first(flow(input), UnaryOperator.identity(), offset, count);
      case Plan.Join join -> joins.flow(join, flow(join.left()), flow(join.right()));
      case Plan.Aggregate aggregate ->
          aggregate.input() instanceof Plan.Numbered numbered
              ? aggregations.inOrder(aggregate, numbered, flow(numbered.input()))
              : aggregations.flow(aggregate, flow(aggregate.input()));
      case Plan.Window window -> window(window);
      case Plan.SetOperation operation -> setOperation(operation);
    };
  }

  private Flow rowByRow(Plan.Unary operator, boolean inOneTask) {
    Flow input = inOneTask ? flow(operator.input()).gather() : flow(operator.input());
    List<Fragment.Input> further = new ArrayList<>();
    var supplied = (Plan.Unary) subqueries.supply(operator, input.isSingle(), further);
    return input.each(supplied::withInput, further);
  }

  /** Rows that agree on the keys in the same task. Without keys, that is all rows. */
  private Flow together(Flow input, List<Column> keys) {
    return input.isSingle() || keys.isEmpty()
        ? input.gather()
        : partition(input, keys, sizing.partitionsAfter(input.tasks()));
  }

  private static Flow partition(Flow input, List<Column> keys, int partitions) {
    return input.partition(
        input.columns(),
        new Work.Target.Hashed(
            keys.stream().map(key -> new Work.Key(key, Work.Key.Form.VALUE)).toList(), partitions));
  }

  private Flow shared(Plan.Shared shared) {
    Stored once = stored.get(shared.source());
    if (once == null) {
      Flow flow = flow(shared.source());
      once = new Stored(flow, flow.store());
      stored.put(shared.source(), once);
    }
    return once.flow().read(once.exchange(), shared.columns());
  }

  /** One shuffle for each distinct PARTITION BY, the ones that need all rows in one task last. */
  private Flow window(Plan.Window window) {
    Flow flow = flow(window.input());
    if (flow.isSingle()) {
      return flow.each(window::withInput);
    }
    Map<List<Column>, List<Plan.WindowCall>> byKeys = new LinkedHashMap<>();
    for (Plan.WindowCall call : window.calls()) {
      List<Column> keys =
          call.partitionBy().stream().flatMap(key -> Exprs.columns(key).stream()).toList();
      byKeys.computeIfAbsent(keys, _ -> new ArrayList<>()).add(call);
    }
    if (byKeys.remove(List.<Column>of()) instanceof List<Plan.WindowCall> overAll) {
      byKeys.put(List.of(), overAll);
    }
    for (var group : byKeys.entrySet()) {
      flow = together(flow, group.getKey()).each(rows -> new Plan.Window(rows, group.getValue()));
    }
    return flow.each(rows -> Plans.select(rows, window.columns()));
  }

  private Flow setOperation(Plan.SetOperation operation) {
    List<Flow> inputs = operation.inputs().stream().map(this::flow).toList();
    long bytes = inputs.stream().mapToLong(Flow::bytes).sum();
    if (inputs.stream().allMatch(Flow::isSingle) && bytes <= sizing.shareOf(bytes)) {
      return combine(operation, inputs, bytes);
    }
    if (operation.kind() == Plan.SetOperation.Kind.UNION_ALL) {
      return new Flow(
          inputs.stream()
              .flatMap(
                  input ->
                      input.each(rows -> renamed(rows, operation.columns())).fragments().stream())
              .toList(),
          bytes);
    }
    int partitions = sizing.partitionsAfter(inputs.stream().mapToInt(Flow::tasks).sum());
    return combine(
        operation,
        inputs.stream().map(input -> partition(input, input.columns(), partitions)).toList(),
        bytes);
  }

  /** The operation on inputs of one fragment each, whose tasks correspond. */
  private static Flow combine(Plan.SetOperation operation, List<Flow> inputs, long bytes) {
    List<Fragment> parts = inputs.stream().map(input -> input.fragments().getFirst()).toList();
    return Flow.of(
        new Plan.SetOperation(
            operation.kind(), parts.stream().map(Fragment::plan).toList(), operation.columns()),
        parts.stream().flatMap(part -> part.inputs().stream()).toList(),
        parts.getFirst().tasks(),
        bytes);
  }

  private static Plan renamed(Plan rows, List<Column> columns) {
    List<Expr> values = Exprs.refs(rows.columns());
    return new Plan.Project(
        rows,
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Plan.Assignment(columns.get(i), values.get(i)))
            .toList());
  }
}
