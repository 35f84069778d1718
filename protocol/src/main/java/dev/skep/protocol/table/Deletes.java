package dev.skep.protocol.table;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a reader learns which rows of a split are no longer part of their table. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Deletes {
  /** A file, of which only so many bytes count. */
  record File(String location, long size) {}

  /** How Hive's transactional tables name a row. */
  record RowId(long writeId, int bucket, long row) {}

  /**
   * The rows that a delete delta names, and those whose own write does not count.
   *
   * @param writeIds as in {@link Split.Writes}
   * @param first of the split's first row, if the file is a plain one that stores no names
   */
  record OfHive(String writeIds, List<File> deltas, @Nullable RowId first) implements Deletes {}
}
