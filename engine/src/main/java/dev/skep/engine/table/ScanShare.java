package dev.skep.engine.table;

import dev.skep.protocol.table.Split;
import java.util.List;

/**
 * The files that one reader takes from a scan: some whole ones, or one of a file's equal slices.
 *
 * @param slice counts from 0
 */
public record ScanShare(List<Split> files, int slice, int slices) {
  public static ScanShare whole(List<Split> files) {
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
