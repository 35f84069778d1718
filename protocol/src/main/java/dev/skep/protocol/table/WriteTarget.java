package dev.skep.protocol.table;

import dev.skep.model.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a connector wants a write's files, and in what form.
 *
 * @param usual for all partitions but the exceptions, and for new ones
 */
public record WriteTarget(Place usual, List<Special> exceptions) {
  /** The form of the files, which also says by which change they are committed. */
  public enum Format {
    /** The table's declared format, in a folder for each partition: {@link Change.WriteFolder}. */
    DECLARED,
    /** Parquet as Iceberg wants it: {@link Change.WriteIceberg}. */
    ICEBERG,
    /** Skep's own Parquet, or loaded files as they are: {@link Change.WriteFiles}. */
    WAREHOUSE
  }

  /**
   * @param root for which to ask a stage
   * @param storage the partition's own format, which files that join its old ones must have
   */
  public record Place(String root, Format format, @Nullable Storage storage) {
    public static final Place WAREHOUSE = new Place("", Format.WAREHOUSE);

    public Place(String root, Format format) {
      this(root, format, null);
    }
  }

  /** A partition whose files go elsewhere. */
  public record Special(List<String> partition, Place place) {}
}
