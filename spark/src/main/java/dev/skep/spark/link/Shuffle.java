package dev.skep.spark.link;

import java.util.List;

/** The output of some steps, in partitions. It is computed once, however many steps read it. */
public final class Shuffle {
  /** As a block's partition: the number of the task that emits it, among those of all the steps. */
  public static final int OWN_PARTITION = -1;

  private final List<Step> steps;
  private final int partitions;

  public Shuffle(List<Step> steps, int partitions) {
    this.steps = steps;
    this.partitions = partitions;
  }

  public List<Step> steps() {
    return steps;
  }

  public int partitions() {
    return partitions;
  }
}
