package dev.skep.engine.format;

import java.util.ArrayList;
import java.util.List;

/** The rows that begin in a range of a file's bytes. */
public record FileRange(TableFile file, long start, long end) {
  /** Small enough to keep every core busy to the end, large enough to make opening cheap. */
  private static final long SPLIT_BYTES = 8 << 20;

  /** All of a file, however long it is once it has been decompressed. */
  public static FileRange whole(TableFile file) {
    return new FileRange(file, 0, Long.MAX_VALUE);
  }

  /** Ranges that cover a file, of which the first reaches at least to {@code firstEnd}. */
  public static List<FileRange> split(TableFile file, long firstEnd) {
    List<FileRange> ranges = new ArrayList<>();
    for (long start = 0; start < file.size(); ) {
      long end = Math.min(file.size(), Math.max(firstEnd, start + SPLIT_BYTES));
      ranges.add(new FileRange(file, start, end));
      start = end;
    }
    return ranges;
  }

  public static boolean isWorthSplitting(TableFile file) {
    return file.size() > SPLIT_BYTES;
  }
}
