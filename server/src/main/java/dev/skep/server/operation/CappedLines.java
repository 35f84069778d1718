package dev.skep.server.operation;

import java.util.ArrayList;
import java.util.List;

/** Lines of text up to a cap, past which one last line says that the rest was dropped. */
final class CappedLines {
  static final int MAX_CHARACTERS = 256 << 10;

  private final List<String> lines = new ArrayList<>();
  private int room = MAX_CHARACTERS;

  synchronized void add(String line) {
    if (room < 0) {
      return;
    }
    lines.add(line.substring(0, Math.min(line.length(), room)));
    room -= line.length() + 1;
    if (room < 0) {
      lines.add("(Further output was dropped.)");
    }
  }

  synchronized List<String> from(int index) {
    return List.copyOf(lines.subList(Math.clamp(index, 0, lines.size()), lines.size()));
  }
}
