package dev.skep.spark.plan;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.spark.link.Shuffle;
import dev.skep.spark.wire.Work;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The rows of a plan, spread over the tasks of some fragments that have the same columns.
 *
 * @param bytes a guess at their size, from that of the files beneath
 */
record Flow(List<Fragment> fragments, long bytes) {
  static final long GUESSED_ROW_BYTES = 100;

  static Flow of(Plan plan, List<Fragment.Input> inputs, int tasks, long bytes) {
    return new Flow(List.of(new Fragment(plan, List.copyOf(inputs), tasks)), bytes);
  }

  /** Stands for rows from outside a fragment. */
  static Plan source(List<Column> columns) {
    return new Plan.Values(columns, List.of());
  }

  List<Column> columns() {
    return fragments.getFirst().plan().columns();
  }

  int tasks() {
    return fragments.stream().mapToInt(Fragment::tasks).sum();
  }

  /** Whether one task has all rows, so that any operator can follow without a shuffle. */
  boolean isSingle() {
    return tasks() == 1;
  }

  Flow withBytes(long estimate) {
    return new Flow(fragments, estimate);
  }

  /** Has each task apply an operator to its own rows. */
  Flow each(UnaryOperator<Plan> operator) {
    return each(operator, List.of());
  }

  Flow each(UnaryOperator<Plan> operator, List<Fragment.Input> further) {
    return new Flow(
        fragments.stream().map(one -> one.then(operator.apply(one.plan()), further)).toList(),
        bytes);
  }

  /** All rows in one task, in the order of the tasks that they come from. */
  Flow gather() {
    return isSingle() ? this : read(unkeyed(0, 1), columns());
  }

  /** The rows in a task for each of the target's partitions. Only these of the columns go there. */
  Flow partition(List<Column> kept, Work.Target target) {
    var exchange =
        new Fragment.Exchange(
            fragments, new Work.Output.Shuffled(kept, target), target.partitions());
    return read(exchange, kept);
  }

  /**
   * Stores each task's rows, so that several readers can have them without computing them again.
   */
  Fragment.Exchange store() {
    return unkeyed(Shuffle.OWN_PARTITION, tasks());
  }

  /**
   * A plan by which each task of the reader has all of these rows. Adds the inputs that it needs.
   */
  Plan whole(boolean readerIsSingle, List<Fragment.Input> inputs) {
    if (readerIsSingle && isSingle()) {
      inputs.addAll(fragments.getFirst().inputs());
      return fragments.getFirst().plan();
    }
    Plan source = source(columns());
    inputs.add(new Fragment.Input.Shuffled(source, unkeyed(0, 1), true, rowsOfEach(1)));
    return new Plan.Shared(source, columns());
  }

  Flow read(Fragment.Exchange exchange, List<Column> as) {
    Plan source = source(as);
    return of(
        new Plan.Shared(source, as),
        List.of(
            new Fragment.Input.Shuffled(
                source, exchange, false, rowsOfEach(exchange.partitions()))),
        exchange.partitions(),
        bytes);
  }

  private Fragment.Exchange unkeyed(int partition, int partitions) {
    return new Fragment.Exchange(
        fragments, new Work.Output.Shuffled(columns(), new Work.Target.One(partition)), partitions);
  }

  private long rowsOfEach(int tasks) {
    return 1 + bytes / GUESSED_ROW_BYTES / tasks;
  }
}
