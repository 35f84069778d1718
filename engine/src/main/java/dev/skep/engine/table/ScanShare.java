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
}
