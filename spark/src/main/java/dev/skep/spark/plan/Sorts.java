package dev.skep.spark.plan;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.intTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.longTypeInfo;

import com.google.common.math.LongMath;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.spark.wire.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Orders rows across tasks: each task sorts one range of the keys, and the ranges follow in order.
 */
record Sorts(Columns columns, ScalarFunction hash, Sizing sizing) {
  private static final int SAMPLES_PER_RANGE = 100;
  private static final int MOST_SAMPLES = 10_000;

  Flow sort(Plan.Sort sort, Flow input) {
    List<Plan.SortKey> keys =
        sort.keys().stream().filter(key -> key.value() instanceof Expr.Ref).toList();
    if (keys.isEmpty()) {
      return input;
    }
    int partitions = sizing.partitionsAfter(input.tasks());
    if (input.isSingle() || partitions == 1) {
      return input.gather().each(sort::withInput);
    }
    // The rows are needed twice, and no user's function may be called again for that.
    boolean pure = input.fragments().stream().map(Fragment::plan).allMatch(Plans::isPure);
    Flow rows = pure ? input : input.read(input.store(), input.columns());
    List<Fragment.Input> further = new ArrayList<>();
    int size = Math.min(MOST_SAMPLES, SAMPLES_PER_RANGE * partitions);
    Plan sample = sample(rows, List.copyOf(Plans.columnsRead(sort)), size).whole(false, further);
    return rows.each(UnaryOperator.identity(), further)
        .partition(rows.columns(), new Work.Target.Ranges(sample, keys, partitions))
        .each(sort::withInput);
  }

  /** Each task keeps as many of its first rows as the result could need. */
  static Flow first(Flow input, UnaryOperator<Plan> order, long offset, long count) {
    long needed = LongMath.saturatedAdd(offset, count);
    Flow candidates =
        input.isSingle()
            ? input
            : input.each(rows -> new Plan.Limit(order.apply(rows), 0, needed)).gather();
    return candidates
        .each(rows -> new Plan.Limit(order.apply(rows), offset, count))
        .withBytes(
            Math.min(input.bytes(), LongMath.saturatedMultiply(needed, Flow.GUESSED_ROW_BYTES)));
  }

  /**
   * The rows whose places hash lowest. A task has its share of them, and the same on each attempt.
   */
  private Flow sample(Flow input, List<Column> keys, int size) {
    Column place = columns.create(longTypeInfo);
    Column lot = columns.create(intTypeInfo);
    List<Plan.Assignment> values =
        new ArrayList<>(keys.stream().map(Plan.Assignment::keep).toList());
    values.add(
        new Plan.Assignment(lot, new Expr.Call(hash, List.of(new Expr.Ref(place)), intTypeInfo)));
    List<Plan.SortKey> order = List.of(new Plan.SortKey(new Expr.Ref(lot), false, false));
    return first(
        input.each(rows -> new Plan.Project(new Plan.Numbered(rows, place), values)),
        rows -> new Plan.Sort(rows, order, List.of()),
        0,
        size);
  }
}
