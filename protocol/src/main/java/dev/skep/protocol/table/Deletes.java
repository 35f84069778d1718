package dev.skep.protocol.table;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.skep.model.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a reader learns which rows of a split are no longer part of their table. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Deletes {
  /** A file, of which only so many bytes count. */
  record File(String location, long size) {}

  /** The place of one of Iceberg's deletion vectors. */
  record Vector(String location, long offset, long size) {}

  /**
   * Files whose rows delete all that have the same values in these columns.
   *
   * @param data how to read those columns from the split's own file
   */
  record Equality(List<TableColumn> columns, Split.Layout data, List<Split> files) {}

  /**
   * The rows that Iceberg's delete files name.
   *
   * @param path of the split's file, as the files of positions spell it
   */
  record OfIceberg(
      String path, List<Split> positions, List<Vector> vectors, List<Equality> equalities)
      implements Deletes {}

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
