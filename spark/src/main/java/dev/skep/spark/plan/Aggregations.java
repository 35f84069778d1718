package dev.skep.spark.plan;

import dev.skep.engine.function.run.SplitAggregate;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.AggregateFunction.Arguments;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFContextNGrams;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFDenseRank;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMax;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMin;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.jspecify.annotations.Nullable;

/** Has each task aggregate its own rows first, wherever partial results can cross the shuffle. */
final class Aggregations {
  /** Up to here a sum's type has ten digits to spare, so no partial sum overflows into NULL. */
  private static final int SAFE_DIGITS = 28;

  /** Hive's classes that merge several partial results into another answer than one. */
  private static final Set<Class<?>> MERGE_WRONGLY =
      Set.of(GenericUDAFDenseRank.class, GenericUDAFContextNGrams.class);

  private final Distributor.Builtins builtins;
  private final Columns columns;
  private final BiFunction<Flow, List<Column>, Flow> together;

  private record Halves(AggregateCall first, AggregateCall second) {}

  Aggregations(
      Distributor.Builtins builtins,
      Columns columns,
      BiFunction<Flow, List<Column>, Flow> together) {
    this.builtins = builtins;
    this.columns = columns;
    this.together = together;
  }

  Flow flow(Plan.Aggregate aggregate, Flow input) {
    Flow groups = input.isSingle() ? input.each(aggregate::withInput) : spread(aggregate, input);
    return aggregate.keys().isEmpty() ? groups.withBytes(0) : groups;
  }

  private Flow spread(Plan.Aggregate aggregate, Flow input) {
    List<AggregateCall> calls = aggregate.calls();
    if (!repeatsASet(aggregate) && calls.stream().allMatch(this::hasHalves)) {
      return inHalves(aggregate, input);
    }
    List<Column> read = List.copyOf(Plans.columnsRead(aggregate));
    if (!read.isEmpty() && calls.stream().allMatch(call -> call.arguments().distinct())) {
      input = flow(new Plan.Aggregate(aggregate.input(), read, null, List.of()), input);
      if (aggregate.sets() == null
          && calls.stream().allMatch(call -> countsWholeRows(call, aggregate.keys(), read))) {
        return flow(
            new Plan.Aggregate(
                aggregate.input(),
                aggregate.keys(),
                null,
                calls.stream().map(Aggregations::withoutDistinct).toList()),
            input);
      }
    }
    return together.apply(input, inEverySet(aggregate)).each(aggregate::withInput);
  }

  /** A shuffle keeps the order of each group's rows, so they can be numbered after it. */
  Flow inOrder(Plan.Aggregate aggregate, Plan.Numbered numbered, Flow input) {
    return together
        .apply(input, inEverySet(aggregate))
        .each(rows -> aggregate.withInput(numbered.withInput(rows)));
  }

  private static List<Column> inEverySet(Plan.Aggregate aggregate) {
    List<Column> keys = new ArrayList<>(aggregate.keys());
    if (aggregate.sets() instanceof Plan.GroupingSets sets) {
      sets.sets().forEach(keys::retainAll);
    }
    return keys;
  }

  /** Such sets share an id, so their partial results would be merged into one group. */
  private static boolean repeatsASet(Plan.Aggregate aggregate) {
    return aggregate.sets() instanceof Plan.GroupingSets(List<List<Column>> sets, var _)
        && sets.stream().map(Set::copyOf).distinct().count() < sets.size();
  }

  /** Whether a count of distinct values is one of rows, once those are distinct in what is read. */
  private static boolean countsWholeRows(AggregateCall call, List<Column> keys, List<Column> read) {
    Set<Column> own = new HashSet<>(keys);
    call.arguments().values().forEach(value -> own.addAll(Exprs.columns(value)));
    return call.function().implementation() == GenericUDAFCount.class
        && call.arguments().values().size() == 1
        && own.containsAll(read);
  }

  private static AggregateCall withoutDistinct(AggregateCall call) {
    return new AggregateCall(
        call.column(), call.function(), plain(call.arguments().values().getFirst()));
  }

  private boolean hasHalves(AggregateCall call) {
    Class<?> kind = call.function().implementation();
    // A partial sum that has overflowed is NULL, which merging would pass over.
    boolean mayOverflow =
        kind == GenericUDAFSum.class
            && call.arguments().values().getFirst().type() instanceof DecimalTypeInfo decimal
            && decimal.precision() > SAFE_DIGITS;
    return !mayOverflow
        && !MERGE_WRONGLY.contains(kind)
        && (merger(call) != null || SplitAggregate.isPossible(call.function(), call.arguments()));
  }

  private Flow inHalves(Plan.Aggregate aggregate, Flow input) {
    List<Halves> halves = aggregate.calls().stream().map(this::halve).toList();
    List<Column> keys = new ArrayList<>(aggregate.keys());
    if (aggregate.sets() instanceof Plan.GroupingSets sets) {
      keys.add(sets.id());
    }
    Flow partial =
        input.each(
            rows ->
                new Plan.Aggregate(
                    rows,
                    aggregate.keys(),
                    aggregate.sets(),
                    halves.stream().map(Halves::first).toList()));
    return together
        .apply(partial, keys)
        .each(
            rows ->
                new Plan.Aggregate(rows, keys, null, halves.stream().map(Halves::second).toList()));
  }

  private Halves halve(AggregateCall call) {
    AggregateFunction first = call.function();
    AggregateFunction second = merger(call);
    Column partial = columns.create(second == null ? SplitAggregate.PIECES : call.column().type());
    if (second == null) {
      first = new SplitAggregate(new SplitAggregate.Half(call.function(), call.arguments(), true));
      second =
          new SplitAggregate(new SplitAggregate.Half(call.function(), call.arguments(), false));
    }
    return new Halves(
        new AggregateCall(partial, first, call.arguments()),
        new AggregateCall(call.column(), second, plain(new Expr.Ref(partial))));
  }

  /** The built-in that makes the call's result of its results on parts, if there is one. */
  private @Nullable AggregateFunction merger(AggregateCall call) {
    Class<?> kind = call.function().implementation();
    if (kind == GenericUDAFMin.class || kind == GenericUDAFMax.class) {
      return call.function();
    }
    boolean adds = kind == GenericUDAFCount.class || kind == GenericUDAFSum.class;
    return adds && !call.arguments().distinct() ? (AggregateFunction) builtins.named("sum") : null;
  }

  private static Arguments plain(Expr value) {
    return new Arguments(List.of(value), false, false, false);
  }
}
