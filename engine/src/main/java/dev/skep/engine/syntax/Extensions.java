package dev.skep.engine.syntax;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.antlr.runtime.TokenSource;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.GenericHiveLexer;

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

  private final String text;
  private final List<CommonToken> tokens = new ArrayList<>();

  Extensions(String text, HiveConf conf) {
    this.text = text;
    TokenSource lexer = GenericHiveLexer.of(text, conf);
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        tokens.add((CommonToken) token);
      }
    }
  }

  boolean comparesFunctions() {
    return word(0).equals("COMPARE") && word(1).equals("FUNCTIONS");
  }

  /** {@code COMPARE FUNCTIONS a, b ON (query)} as {@code SELECT a(), b() FROM (query) q}. */
  String comparison() {
    int comma = afterName(2);
    int on = afterName(comma + 1);
    if (!word(comma).equals(",")
        || !word(on).equals("ON")
        || !word(on + 1).equals("(")
        || closing(on + 1) != tokens.size() - 1) {
      throw new SkepException(ErrorCode.SYNTAX, "expected COMPARE FUNCTIONS name, name ON (query)");
    }
    return "SELECT %s(), %s() FROM %s q"
        .formatted(
            source(2, comma - 1), source(comma + 1, on - 1), source(on + 1, tokens.size() - 1));
  }

  /** Each {@code FROM f(x)} as {@code FROM (SELECT f(x)) f}. */
  String withoutCallsInFrom() {
    TreeMap<Integer, String> insertions = new TreeMap<>();
    // For each open parenthesis, the word before it or else the clause that has begun in it.
    Deque<String> places = new ArrayDeque<>(List.of(""));
    for (int at = 0; at < tokens.size(); at++) {
      String word = word(at);
      if (word.equals("(")) {
        places.push(CALLS_WITH_FROM.contains(word(at - 1)) ? "CALL" : "");
      } else if (word.equals(")") && places.size() > 1) {
        places.pop();
      } else if (!places.element().equals("CALL")
          && (CLAUSES.contains(word)
              || (word.equals("FROM") && !word(at - 1).equals("DISTINCT")))) {
        if (!word.equals("MAP") || !word(at + 1).equals("(")) {
          places.pop();
          places.push(word);
        }
      }
      int open = afterName(at + 1);
      if (places.element().equals("FROM")
          && (word.equals("JOIN")
              || word.equals(",")
              || (word.equals("FROM") && !word(at - 1).equals("DISTINCT")))
          && isCall(at + 1, open)) {
        int close = closing(open);
        boolean needsAlias =
            NO_ALIASES.contains(word(close + 1)) || CLAUSES.contains(word(close + 1));
        insertions.put(tokens.get(at + 1).getStartIndex(), "(SELECT ");
        insertions.put(
            tokens.get(close).getStopIndex() + 1,
            needsAlias
                ? ") "
                    + source(open - 1, open - 1)
                        .replaceAll("@\\d+`$", "`")
                        .replaceFirst("^`.*\\.", "`")
                    + " "
                : ") ");
      }
    }
    StringBuilder changed = new StringBuilder(text);
    insertions.descendingMap().forEach(changed::insert);
    return changed.toString();
  }

  /** Hive has {@code name(ON table)} and {@code table('key'='value')}. */
  private boolean isCall(int name, int open) {
    return word(name).matches("[\\w`].*")
        && !NO_FUNCTIONS.contains(word(name))
        && word(open).equals("(")
        && !word(open + 1).equals("ON")
        && !(word(open + 1).matches("(?s)['\"].*") && word(open + 2).equals("="))
        && closing(open) > 0;
  }

  private int afterName(int start) {
    return word(start + 1).equals(".") ? start + 3 : start + 1;
  }

  private int closing(int open) {
    int depth = 0;
    for (int at = open; at < tokens.size(); at++) {
      depth += word(at).equals("(") ? 1 : word(at).equals(")") ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    return -1;
  }

  private String word(int at) {
    return at < 0 || at >= tokens.size() ? "" : source(at, at).toUpperCase(Locale.ROOT);
  }

  private String source(int first, int last) {
    return text.substring(tokens.get(first).getStartIndex(), tokens.get(last).getStopIndex() + 1);
  }
}
