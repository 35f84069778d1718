package dev.skep.engine.syntax;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hive.conf.HiveConf;

/** What Skep adds to HiveQL's queries, rewritten for Hive's parser once that has refused it. */
final class Extensions {
  /** Their parentheses may hold a FROM that begins no clause. */
  private static final Set<String> CALLS_WITH_FROM = Set.of("EXTRACT", "TRIM", "SUBSTRING");

  private static final Set<String> NO_FUNCTIONS =
      Set.of("TABLE", "VALUES", "LATERAL", "UNIQUEJOIN", "SELECT");
  private static final Set<String> CLAUSES =
      Set.of(
          "SELECT",
          "WHERE",
          "GROUP",
          "HAVING",
          "WINDOW",
          "QUALIFY",
          "ORDER",
          "SORT",
          "CLUSTER",
          "DISTRIBUTE",
          "LIMIT",
          "UNION",
          "INTERSECT",
          "EXCEPT",
          "MINUS",
          "INSERT",
          "MAP",
          "REDUCE");
  private static final Set<String> NO_ALIASES =
      Set.of(
          "", ")", ",", "JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "ON", "USING",
          "LATERAL");

  private final Words words;

  Extensions(String text, HiveConf conf) {
    words = new Words(text, conf);
  }

  boolean comparesFunctions() {
    return words.word(0).equals("COMPARE") && words.word(1).equals("FUNCTIONS");
  }

  /** {@code COMPARE FUNCTIONS a, b ON (query)} as {@code SELECT a(), b() FROM (query) q}. */
  String comparison() {
    int comma = words.afterName(2);
    int on = words.afterName(comma + 1);
    if (!words.word(comma).equals(",")
        || !words.word(on).equals("ON")
        || !words.word(on + 1).equals("(")
        || words.closing(on + 1) != words.count() - 1) {
      throw new SkepException(ErrorCode.SYNTAX, "expected COMPARE FUNCTIONS name, name ON (query)");
    }
    return "SELECT %s(), %s() FROM %s q"
        .formatted(
            words.source(2, comma - 1),
            words.source(comma + 1, on - 1),
            words.source(on + 1, words.count() - 1));
  }

  /** Each {@code FROM f(x)} as {@code FROM (SELECT f(x)) f}. */
  String withoutCallsInFrom() {
    TreeMap<Integer, String> edits = new TreeMap<>();
    // For each open parenthesis, the word before it or else the clause that has begun in it.
    Deque<String> places = new ArrayDeque<>(List.of(""));
    for (int at = 0; at < words.count(); at++) {
      String word = words.word(at);
      if (word.equals("(")) {
        places.push(CALLS_WITH_FROM.contains(words.word(at - 1)) ? "CALL" : "");
      } else if (word.equals(")") && places.size() > 1) {
        places.pop();
      } else if (!places.element().equals("CALL")
          && (CLAUSES.contains(word)
              || (word.equals("FROM") && !words.word(at - 1).equals("DISTINCT")))) {
        if (!word.equals("MAP") || !words.word(at + 1).equals("(")) {
          places.pop();
          places.push(word);
        }
      }
      int open = words.afterName(at + 1);
      if (places.element().equals("FROM")
          && (word.equals("JOIN")
              || word.equals(",")
              || (word.equals("FROM") && !words.word(at - 1).equals("DISTINCT")))
          && isCall(at + 1, open)) {
        int close = words.closing(open);
        boolean needsAlias =
            NO_ALIASES.contains(words.word(close + 1)) || CLAUSES.contains(words.word(close + 1));
        edits.put(at + 1, "(SELECT " + words.source(at + 1, at + 1));
        edits.put(
            close,
            needsAlias
                ? ")) "
                    + words
                        .source(open - 1, open - 1)
                        .replaceAll("@\\d+`$", "`")
                        .replaceFirst("^`.*\\.", "`")
                    + " "
                : ")) ");
      }
    }
    return words.with(edits);
  }

  /** Hive has {@code name(ON table)} and {@code table('key'='value')}. */
  private boolean isCall(int name, int open) {
    return words.word(name).matches("[\\w`].*")
        && !NO_FUNCTIONS.contains(words.word(name))
        && words.word(open).equals("(")
        && !words.word(open + 1).equals("ON")
        && !(words.word(open + 1).matches("(?s)['\"].*") && words.word(open + 2).equals("="))
        && words.closing(open) > 0;
  }
}
