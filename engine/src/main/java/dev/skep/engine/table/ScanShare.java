package dev.skep.engine.table;

import dev.skep.engine.format.TableFile;
import dev.skep.model.TableColumn;
import java.util.List;

/**
 * The files that one reader takes from a scan: some whole ones, or one of a file's equal slices.
 *
 * @param slice counts from 0
 */
public record ScanShare(List<Entry> files, int slice, int slices) {
  /**
   * @param writtenColumns as {@link dev.skep.protocol.table.DataFile} has them
   */
  public record Entry(TableFile file, List<TableColumn> writtenColumns) {}

  public static ScanShare whole(List<Entry> files) {
    return new ScanShare(files, 0, 1);
  }

  /** Where its slice begins, among so many rows or splits. */
  long start(long count) {
    return count * slice / slices;
  }

  long end(long count) {
    return count * (slice + 1) / slices;
  }
}
