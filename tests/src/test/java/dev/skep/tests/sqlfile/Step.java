package dev.skep.tests.sqlfile;

import java.util.ArrayList;
import java.util.List;

/**
 * One paragraph of a {@code .test} file: a line of words, then SQL, then after {@code ----} what is
 * expected.
 */
record Step(int line, List<String> words, String sql, List<String> expected) {
  static List<Step> parse(List<String> lines) {
    List<Step> steps = new ArrayList<>();
    int at = 0;
    while (at < lines.size()) {
      if (lines.get(at).isEmpty() || lines.get(at).startsWith("#")) {
        at++;
        continue;
      }
      List<String> paragraph =
          lines.subList(at, lines.size()).stream().takeWhile(line -> !line.isEmpty()).toList();
      List<String> sql =
          paragraph.stream().skip(1).takeWhile(line -> !line.equals("----")).toList();
      steps.add(
          new Step(
              at + 1,
              List.of(paragraph.getFirst().split(" +")),
              String.join("\n", sql),
              paragraph.stream().skip(sql.size() + 2L).toList()));
      at += paragraph.size();
    }
    return steps;
  }

  String verb() {
    return words.getFirst();
  }

  /** The connection's name, which is also its user's. */
  String connection() {
    return words.size() > 1 ? words.get(1) : "main";
  }

  boolean has(String option) {
    return words.stream().skip(2).anyMatch(option::equals);
  }
}
