package dev.skep.engine.physical;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.longTypeInfo;

import com.google.common.collect.Lists;
import dev.skep.engine.plan.Arrangement;
import dev.skep.engine.plan.Arrangement.Distribution;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.stage.Stages;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hive.ql.udf.UDFRand;

/**
 * Makes one statement's optimized plans physical. Any user code may keep state, whatever its
 * annotations say. So above an ordered or distributed subquery it runs in a stage, where one
 * instance sees a whole stream in order.
 */
public final class PhysicalPlanner {
  /** What an operator's reader needs of the {@link Arrangement} that the query asked for. */
  private enum Need {
    /** No more than that. */
    AS_ASKED,
    /** One order over all keys, as from a single reducer, unless user code is spread over them. */
    ORDER,
    /** One of the streams of a {@link Plan.Lanes}. */
    LANE,
    /** All rows in one stream. */
    ONE_STREAM
  }

  /** DuckDB's time for a union grows faster than the square of its inputs. */
  private static final int MOST_UNION_INPUTS = 64;

  private final CallPlacement placement;
  private final Columns columns;
  private final CallColumns calls;
  private final Estimates estimates = new Estimates();
  private final IdentityHashMap<Plan, Plan> sources = new IdentityHashMap<>();

  public PhysicalPlanner(CallPlacement placement, Columns columns) {
    this.placement = placement;
    this.columns = columns;
    calls = new CallColumns(columns);
  }

  public PhysicalPlan forClient(Plan plan) {
    return finish(plan(plan, Need.ORDER));
  }

  public PhysicalPlan forFiles(Plan plan) {
    return finish(plan(plan, Need.AS_ASKED));
  }

  private static PhysicalPlan finish(Plan root) {
    return new PhysicalPlan(root, Arrangement.of(root));
  }

  private Plan plan(Plan plan, Need need) {
    return switch (plan) {
      case Plan.Shared shared -> new Plan.Shared(source(shared.source()), shared.columns());
      case Plan.Filter filter when !filter.conditions().stream().allMatch(Exprs::isPure) ->
          plan(calls.computeConditions(filter), need);
      case Plan.Project project when needsStage(project) ->
          hasSubquery(project)
              ? plan(calls.computeSubqueries(project), need)
              : stage(calls.computeOtherValues(project), true, need);
      // DuckDB hands an expression one chunk at a time.
      case Plan.Project project
          when Exprs.wantLongBatches(Plans.expressions(project))
              && !hasSubquery(project)
              && Plans.outerColumns(project).isEmpty()
              && estimates.rows(project) > Stages.SMALL_INPUT_ROWS ->
          stage(calls.computeOtherValues(project), false, need);
      // A user's function may forward without bound, or on closing. No built-in does. What it
      // forwards on closing must not depend on the number of threads.
      case Plan.Generate generate when generate.function().isUserCode() ->
          stage(generate, generate.function().mayForwardOnClose(), need);
      case Plan.Transform transform -> stage(transform, false, need);
      case Plan.Sort sort ->
          new Plan.Sort(
              plan(sort.input(), Need.AS_ASKED),
              sort.keys(),
              need == Need.AS_ASKED || need == Need.LANE ? sort.distribution() : List.of());
      case Plan.Limit _ -> over(plan, Need.ONE_STREAM);
      case Plan.Window _ -> over(plan, Need.ORDER);
      case Plan.Aggregate aggregate ->
          needsOrder(aggregate)
              ? aggregate.withInput(numbered(aggregate.input()))
              : over(plan, Need.AS_ASKED);
      case Plan.Join _ -> over(plan, Need.AS_ASKED);
      case Plan.SetOperation operation -> inGroups(setOperation(operation, need));
      case Plan.Unary unary when hasSubquery(unary) && Arrangement.of(unary).sorted() ->
          keepingOrder(unary);
      default -> over(plan, need);
    };
  }

  private Plan over(Plan operator, Need need) {
    return Plans.mapSubqueries(Plans.mapInputs(operator, input -> plan(input, need)), this::source);
  }

  /** A shared source or a subquery, which may be met more than once. */
  private Plan source(Plan source) {
    Plan planned = sources.get(source);
    if (planned == null) {
      planned = plan(source, Need.ORDER);
      sources.put(source, planned);
    }
    return planned;
  }

  private static boolean hasSubquery(Plan operator) {
    return Plans.expressions(operator).stream().anyMatch(Exprs::hasSubquery);
  }

  /** A stage is a query of its own, which a correlated subquery cannot be. */
  private boolean needsStage(Plan.Project project) {
    return Plans.expressions(project).stream().anyMatch(Exprs::isStateful)
        || ((Plans.reliesOnArrangement(project) || drawsFewFromSeed(project))
            && Plans.outerColumns(project).isEmpty());
  }

  /** Hive reads few rows in one task, so that {@code rand(seed)} gives them one sequence. */
  private boolean drawsFewFromSeed(Plan.Project project) {
    Predicate<Expr> seeded =
        part -> Exprs.isCallOf(part, UDFRand.class) && !Exprs.children(part).isEmpty();
    return Plans.expressions(project).stream().anyMatch(value -> Exprs.anyPart(value, seeded))
        && estimates.rows(project) <= Stages.SMALL_INPUT_ROWS;
  }

  private Plan stage(Plan.Unary operator, boolean alwaysSerial, Need need) {
    Arrangement asked = Arrangement.of(operator);
    boolean spreads = asked.distribution() == Distribution.BY_KEY && need != Need.ONE_STREAM;
    Plan.Unary fed =
        operator.withInput(plan(operator.input(), spreads ? Need.LANE : Need.ONE_STREAM));
    Plan stage = new Plan.Stage(fed, alwaysSerial || asked.matters(), estimates.rows(fed));
    return spreads && need != Need.LANE ? new Plan.Lanes(stage) : stage;
  }

  /** People sort a subquery so that collect_list and its kin see the rows in that order. */
  private boolean needsOrder(Plan.Aggregate aggregate) {
    Arrangement asked = Arrangement.of(aggregate.input());
    return asked.matters()
        && aggregate.calls().stream()
            .anyMatch(
                call -> asked.sorted() ? placement.runsInJava(call) : call.function().isUserCode());
  }

  private Plan.Numbered numbered(Plan input) {
    return new Plan.Numbered(plan(input, Need.ORDER), columns.create(longTypeInfo));
  }

  /** DuckDB makes a join of a subquery, which loses the order. */
  private Plan keepingOrder(Plan.Unary operator) {
    Plan.Numbered input = numbered(operator.input());
    Column place = input.place();
    Plan rows = operator.withInput(input);
    if (operator instanceof Plan.Project project) {
      List<Plan.Assignment> assignments = new ArrayList<>(project.assignments());
      assignments.add(Plan.Assignment.keep(place));
      rows = new Plan.Project(input, assignments);
    }
    var key = new Plan.SortKey(new Expr.Ref(place), false, false);
    return Plans.select(
        new Plan.Sort(Plans.mapSubqueries(rows, this::source), List.of(key), List.of()),
        operator.columns());
  }

  /** Makes a long union one of several queries, each of which streams through a stage. */
  private Plan inGroups(Plan plan) {
    if (!(plan instanceof Plan.SetOperation union)
        || union.inputs().size() <= MOST_UNION_INPUTS
        || !Plans.outerColumns(union).isEmpty()) {
      return plan;
    }
    List<Plan> groups = new ArrayList<>();
    for (List<Plan> inputs : Lists.partition(union.inputs(), MOST_UNION_INPUTS)) {
      Plan group = new Plan.SetOperation(union.kind(), List.copyOf(inputs), union.columns());
      var passed =
          new Plan.Project(group, union.columns().stream().map(Plan.Assignment::keep).toList());
      groups.add(new Plan.Stage(passed, false, estimates.rows(group)));
    }
    return inGroups(new Plan.SetOperation(union.kind(), groups, union.columns()));
  }

  /** DuckDB keeps the order of a union's inputs only if each has one, as a stored input does. */
  private Plan setOperation(Plan.SetOperation operation, Need need) {
    if (need != Need.ONE_STREAM || !Arrangement.of(operation).sorted()) {
      return over(operation, need);
    }
    return Plans.mapInputs(
        operation,
        input ->
            Arrangement.of(input).sorted()
                ? plan(input, need)
                : new Plan.Shared(source(input), input.columns()));
  }
}
