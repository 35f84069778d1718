package dev.skep.spark.jobs;

import org.apache.spark.Partitioner;

/**
 * The key of a block in a shuffle: its partition, the task that emitted it, and its number there.
 * Sorted by it, a partition has the same order on every attempt.
 */
final class BlockKeys extends Partitioner {
  private static final long serialVersionUID = 1;
  private static final int NUMBER_BITS = 23;
  private static final int TASK_BITS = 20;

  private final int partitions;

  BlockKeys(int partitions) {
    this.partitions = partitions;
  }

  static long key(int partition, int task, long number) {
    if ((partition | task) >> TASK_BITS != 0 || number >> NUMBER_BITS != 0) {
      throw new IllegalStateException(
          "a stage has over a million tasks, or one task's output is too large");
    }
    return ((((long) partition << TASK_BITS) | task) << NUMBER_BITS) | number;
  }

  @Override
  public int numPartitions() {
    return partitions;
  }

  @Override
  public int getPartition(Object key) {
    return (int) ((Long) key >> (TASK_BITS + NUMBER_BITS));
  }
}
