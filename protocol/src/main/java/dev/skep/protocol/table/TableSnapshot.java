package dev.skep.protocol.table;

import dev.skep.model.Table;

/**
 * A table as one statement sees it, however often it asks. Its partitions and splits are asked for
 * by the id, and are those of the same moment.
 *
 * @param revision changes whenever the description does, and is never used again, so that a commit
 *     can tell that its table was altered or replaced meanwhile
 * @param partitionCount 1 for a table that is not partitioned, whose partition has no values
 */
public record TableSnapshot(String id, Table table, long revision, int partitionCount) {
  /** The count of partitions where it would be slow to ask for. */
  public static final int UNCOUNTED = -1;

  /** A table that no connector knows yet, and so is without partitions. */
  public static TableSnapshot uncommitted(Table table) {
    return new TableSnapshot("", table, 0, 0);
  }

  /** Whether a catalog holds it. */
  public boolean committed() {
    return !id.isEmpty();
  }
}
