package dev.skep.protocol.table;

import dev.skep.model.Storage;
import dev.skep.model.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that a scan reads, with all that its reader needs besides the table's description.
 *
 * @param location an absolute path, or a URI as Hadoop spells it: without percent-encoding
 * @param partition the values of its partition
 * @param deletes null if all of its rows count
 */
public record Split(
    String location, long size, List<String> partition, Layout layout, @Nullable Deletes deletes) {
  public Split(String location, long size, List<String> partition, Layout layout) {
    this(location, size, partition, layout, null);
  }

  /** How a file came to its table. */
  public enum Origin {
    /** It lies in a folder, in the declared format. */
    FOUND,
    /** LOAD DATA brought it, in the declared format. Empty lines at its end are no rows. */
    LOADED,
    /** INSERT wrote it to the warehouse, as Parquet. */
    WRITTEN
  }

  /**
   * What many files have in common.
   *
   * @param columns those that the file was written with; empty where they are the table's
   * @param storage its partition's format; null where that is the table's
   * @param writes null unless the table is one of Hive's transactional ones
   * @param readAs for a file that INSERT wrote, its partition's columns; empty where they are the
   *     table's
   */
  public record Layout(
      Origin origin,
      List<TableColumn> columns,
      @Nullable Storage storage,
      @Nullable Writes writes,
      List<TableColumn> readAs) {
    public Layout(
        Origin origin,
        List<TableColumn> columns,
        @Nullable Storage storage,
        @Nullable Writes writes) {
      this(origin, columns, storage, writes, List.of());
    }

    public Layout(Origin origin, List<TableColumn> columns, @Nullable Storage storage) {
      this(origin, columns, storage, null);
    }

    public static final Layout FOUND = new Layout(Origin.FOUND, List.of(), null);
  }

  /**
   * Which writes count, as the text of Hive's own lists. A connector sends these with a partition's
   * folder in the place of a file, and the worker finds the files in it.
   */
  public record Writes(String transactions, String writeIds) {}

  /** A file that the catalog lists, or is about to. */
  public static Split of(DataFile file, List<String> partition) {
    List<TableColumn> written = file.writtenColumns();
    var layout = new Layout(written.isEmpty() ? Origin.LOADED : Origin.WRITTEN, written, null);
    return new Split(file.path(), file.size(), partition, layout);
  }
}
