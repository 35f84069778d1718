package dev.skep.spark.link;

import java.util.List;

/**
 * A part of a plan that runs without a shuffle, as Spark's side sees it.
 *
 * @param fragment what all its tasks run
 * @param shares what each task reads from tables, one for each task
 * @param repeatable whether a task that runs again gives the same rows
 */
public record Step(byte[] fragment, List<byte[]> shares, List<Feed> feeds, boolean repeatable) {
  /**
   * An input of a step.
   *
   * @param whole whether each task reads the shuffle's only partition, and not the one of its
   *     number
   */
  public record Feed(Shuffle shuffle, boolean whole) {}
}
