package dev.skep.engine.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.antlr.runtime.TokenSource;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.GenericHiveLexer;

/** The tokens of a text that Hive's parser has refused, by their index. */
final class Words {
  private final String text;
  private final List<CommonToken> tokens = new ArrayList<>();

  Words(String text, HiveConf conf) {
    this.text = text;
    TokenSource lexer = GenericHiveLexer.of(text, conf);
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        tokens.add((CommonToken) token);
      }
    }
  }

  int count() {
    return tokens.size();
  }

  /** In upper case and with its quotes; empty outside the text. */
  String word(int at) {
    return at < 0 || at >= tokens.size() ? "" : source(at, at).toUpperCase(Locale.ROOT);
  }

  boolean match(int start, String... expected) {
    return IntStream.range(0, expected.length).allMatch(i -> word(start + i).equals(expected[i]));
  }

  String source(int first, int last) {
    return text.substring(tokens.get(first).getStartIndex(), tokens.get(last).getStopIndex() + 1);
  }

  int afterName(int start) {
    return word(start + 1).equals(".") ? start + 3 : start + 1;
  }

  /** The next word, or the one after the parenthesis that this one opens. */
  int after(int at) {
    return Math.max(at, closing(at)) + 1;
  }

  /** Negative if the parenthesis stays open. */
  int closing(int open) {
    int depth = 0;
    for (int at = open; at < tokens.size(); at++) {
      depth += word(at).equals("(") ? 1 : word(at).equals(")") ? -1 : 0;
      if (depth <= 0) {
        return at;
      }
    }
    return -1;
  }

  /** The text with some words replaced. */
  String with(Map<Integer, String> replacements) {
    StringBuilder changed = new StringBuilder(text);
    new TreeMap<>(replacements)
        .descendingMap()
        .forEach(
            (at, other) ->
                changed.replace(
                    tokens.get(at).getStartIndex(), tokens.get(at).getStopIndex() + 1, other));
    return changed.toString();
  }
}
