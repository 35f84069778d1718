package dev.skep.spark.plan;

import dev.skep.engine.plan.Plan;
import dev.skep.engine.table.ScanShare;
import dev.skep.spark.wire.Work;
import java.util.List;
import java.util.stream.Stream;

/**
 * A part of a plan that each of some tasks runs on its own rows.
 *
 * @param plan reads each input through a {@link Plan.Shared} of its source
 */
public record Fragment(Plan plan, List<Input> inputs, int tasks) {
  /** Rows that come from outside the fragment. */
  public sealed interface Input {
    /** With a share of the table's files for each task. */
    record Table(Plan source, Plan.Scan scan, List<ScanShare> shares) implements Input {}

    /**
     * @param whole whether every task reads all its rows
     * @param rows a guess at how many each task gets
     */
    record Shuffled(Plan source, Exchange exchange, boolean whole, long rows) implements Input {}
  }

  /** Rows that pass through a shuffle. Told apart by identity. */
  public record Exchange(List<Fragment> from, Work.Output.Shuffled output, int partitions) {}

  Fragment then(Plan above, List<Input> further) {
    return new Fragment(above, Stream.concat(inputs.stream(), further.stream()).toList(), tasks);
  }
}
