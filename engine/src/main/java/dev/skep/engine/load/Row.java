package dev.skep.engine.load;

import java.util.List;

/** The cells of a row, and the line of its file on which it begins. */
record Row(long line, List<String> cells) {
  /** Empty where the row is too short. */
  String cell(int field) {
    return field < cells.size() ? cells.get(field) : "";
  }

  long filled() {
    return cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  /** How many cells it has, up to the last that is not blank. */
  int width() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isBlank()) {
      width--;
    }
    return width;
  }
}
