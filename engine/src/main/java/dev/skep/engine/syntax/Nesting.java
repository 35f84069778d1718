package dev.skep.engine.syntax;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.antlr.runtime.Token;
import org.antlr.runtime.TokenSource;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.GenericHiveLexer;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** Refuses a statement that would take the parser, the binder or DuckDB too deep. */
final class Nesting {
  private static final int MAX_PARENTHESES = 200;
  private static final int MAX_TREE_DEPTH = 1000;

  private record Level(ASTNode node, int depth) {}

  private Nesting() {}

  static void checkText(String text, HiveConf conf) {
    if (text.chars().filter(character -> character == '(').count() <= MAX_PARENTHESES) {
      return;
    }
    TokenSource lexer = GenericHiveLexer.of(text, conf);
    int open = 0;
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      if (token.getType() == HiveParser.RPAREN) {
        open--;
      } else if (token.getType() == HiveParser.LPAREN && ++open > MAX_PARENTHESES) {
        throw tooDeep(MAX_PARENTHESES + " parentheses");
      }
    }
  }

  static void checkTree(ASTNode root) {
    Deque<Level> pending = new ArrayDeque<>(List.of(new Level(root, 0)));
    while (!pending.isEmpty()) {
      Level level = pending.pop();
      if (level.depth() > MAX_TREE_DEPTH) {
        throw tooDeep(MAX_TREE_DEPTH + " operators");
      }
      for (ASTNode child : Syntax.children(level.node())) {
        pending.push(new Level(child, level.depth() + (isChained(level.node(), child) ? 0 : 1)));
      }
    }
  }

  /** The binder reads these chains as flat lists. */
  private static boolean isChained(ASTNode parent, ASTNode child) {
    int type = parent.getType();
    return type == child.getType()
        && (type == HiveParser.KW_AND
            || type == HiveParser.KW_OR
            || type == HiveParser.TOK_UNIONALL);
  }

  private static SkepException tooDeep(String limit) {
    return new SkepException(
        ErrorCode.LIMIT_EXCEEDED, "The statement is nested too deeply: the limit is " + limit);
  }
}
