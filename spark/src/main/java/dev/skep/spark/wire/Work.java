package dev.skep.spark.wire;

import dev.skep.engine.plan.Arrangement;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.table.Destination;
import java.util.List;
import java.util.Map;

/**
 * What the tasks of a step do.
 *
 * @param plan reads only its inputs, each through a {@link Plan.Shared} of that input's source
 * @param arrangement what a write must keep of the rows
 * @param lastColumn no column of the statement has a higher id
 */
public record Work(
    Plan plan, List<Input> inputs, Output output, Arrangement arrangement, int lastColumn) {
  /** Rows that a task reads. Scans count among the task's shares, and the rest among its feeds. */
  public sealed interface Input {
    /** Stands for it in the plan, by identity. */
    Plan source();

    /** Without its files. */
    record Table(Plan source, Plan.Scan scan) implements Input {}

    /**
     * @param rows a guess at how many each task gets
     */
    record Shuffled(Plan source, long rows) implements Input {}
  }

  /** Where a task's rows go. */
  public sealed interface Output {
    record Shuffled(List<Column> columns, Target target) implements Output {}

    record Client() implements Output {}

    /**
     * @param stages the statement's stage for each root
     */
    record Files(Destination destination, Map<String, String> stages) implements Output {}
  }

  /** How rows find their partition of a shuffle. */
  public sealed interface Target {
    /** Among how many partitions one task's rows are divided. */
    int partitions();

    record One(int partition) implements Target {
      @Override
      public int partitions() {
        return 1;
      }
    }

    record Hashed(List<Key> keys, int partitions) implements Target {}

    /**
     * @param sample has the columns of the order, and is the same for every task
     */
    record Ranges(Plan sample, List<Plan.SortKey> order, int partitions) implements Target {}
  }

  /** A column by which rows find their partition. */
  public record Key(Column column, Form form) {
    /** What is hashed, so that equal values of two different types meet. */
    public enum Form {
      VALUE,
      DIGITS,
      TRIMMED
    }
  }
}
