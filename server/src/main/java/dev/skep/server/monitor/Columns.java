package dev.skep.server.monitor;

import dev.skep.model.ResultColumn;
import java.util.Arrays;
import java.util.List;

/** Shorthand for the columns of a listing. */
final class Columns {
  private Columns() {}

  /** From text such as {@code name, calls bigint}, where a column with no type is a string. */
  static List<ResultColumn> of(String list) {
    return Arrays.stream(list.split(", "))
        .map(column -> column.split(" "))
        .map(words -> new ResultColumn(words[0], words.length > 1 ? words[1] : "string"))
        .toList();
  }
}
