package dev.skep.engine.statement;

import dev.skep.protocol.table.Split;
import java.util.ArrayList;
import java.util.List;

/** Chooses which of a partition's files to merge. They are given oldest first. */
final class SmallFiles {
  /** From this size on, opening a file costs nothing beside reading it. */
  private static final long SMALL_BYTES = 16 << 20;

  /** Up to this size, writing a file again costs no more than opening it. */
  private static final long TINY_BYTES = 256 << 10;

  private static final long GROUP_BYTES = 32 << 20;
  private static final int TOLERATED = 7;

  private SmallFiles() {}

  /** All that are small, in groups that each become one file. */
  static List<List<Split>> all(List<Split> files) {
    List<List<Split>> groups = new ArrayList<>();
    long bytes = GROUP_BYTES;
    for (Split file : files) {
      if (file.size() < SMALL_BYTES) {
        if (bytes + file.size() >= GROUP_BYTES) {
          groups.add(new ArrayList<>());
          bytes = 0;
        }
        groups.getLast().add(file);
        bytes += file.size();
      }
    }
    groups.removeIf(group -> group.size() < 2);
    return groups;
  }

  /**
   * The newest ones, once they are too many, so that rows keep their order. A file waits until
   * those after it have half its size, and so a row is written only a few times. Loaded files and
   * those from before an ALTER may hold more than the table shows, and are left alone.
   */
  static List<List<Split>> newest(List<Split> files) {
    List<Split> group = new ArrayList<>();
    long bytes = 0;
    for (Split file : files.reversed()) {
      long limit = group.isEmpty() ? SMALL_BYTES : Math.clamp(2 * bytes, TINY_BYTES, SMALL_BYTES);
      if (file.size() >= limit
          || bytes >= GROUP_BYTES
          || file.layout().origin() != Split.Origin.WRITTEN
          || !file.layout().equals(files.getLast().layout())) {
        break;
      }
      group.add(file);
      bytes += file.size();
    }
    return group.size() > TOLERATED ? List.of(group.reversed()) : List.of();
  }
}
