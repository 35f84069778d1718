package dev.skep.engine.syntax;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.antlr.runtime.TokenSource;
import org.antlr.runtime.TokenStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.GenericHiveLexer;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * Hive's tree has a node for LEFT ANTI JOIN, but its lexer lacks the keyword. So the statement is
 * parsed with SEMI in its place, and the nodes are changed afterwards.
 *
 * @param offsets where in the text each ANTI was
 */
public record AntiJoins(String asSemiJoins, Set<Integer> offsets) {
  private static final Pattern POSSIBLE = Pattern.compile("(?i)\\banti\\s+join\\b");

  public static AntiJoins in(String text, HiveConf conf) {
    if (!POSSIBLE.matcher(text).find()) {
      return new AntiJoins(text, Set.of());
    }
    StringBuilder changed = new StringBuilder(text);
    Set<Integer> offsets = new HashSet<>();
    TokenSource lexer = GenericHiveLexer.of(text, conf);
    int previous = Token.EOF;
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      int start = ((CommonToken) token).getStartIndex();
      if (previous == HiveParser.KW_LEFT
          && text.regionMatches(true, start, "anti", 0, 4)
          && token.getText().length() == 4) {
        changed.replace(start, start + 4, "SEMI");
        offsets.add(start);
      }
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        previous = token.getType();
      }
    }
    return new AntiJoins(changed.toString(), offsets);
  }

  public void restore(ASTNode node, TokenStream tokens) {
    if (offsets.isEmpty()) {
      return;
    }
    if (node.getType() == HiveParser.TOK_LEFTSEMIJOIN) {
      int index = Syntax.child(node, 1).getTokenStartIndex();
      while (tokens.get(index).getType() != HiveParser.KW_SEMI) {
        index--;
      }
      if (offsets.contains(((CommonToken) tokens.get(index)).getStartIndex())) {
        node.token = new CommonToken(HiveParser.TOK_LEFTANTISEMIJOIN, "TOK_LEFTANTISEMIJOIN");
      }
    }
    Syntax.children(node).forEach(child -> restore(child, tokens));
  }
}
