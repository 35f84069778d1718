package dev.skep.server.syntax;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.config.ServerSettings;

/** What is done to a statement's text before any grammar sees it. */
public final class StatementText {
  private StatementText() {}

  public static void checkLength(CharSequence sql, long maxLength) {
    if (sql.length() > maxLength) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement is longer than "
              + maxLength
              + " characters ("
              + ServerSettings.STATEMENT_LENGTH.name()
              + ")");
    }
  }

  /** Refuses a comment that is never closed, which would hide all that follows it. */
  public static void checkComments(String sql) {
    if (!sql.contains("/*")
        || Script.LITERAL.matcher(sql).region(Lexer.skipBlank(sql, 0), sql.length()).lookingAt()) {
      return;
    }
    int at = 0;
    while (at < sql.length()) {
      if (sql.startsWith("--", at)) {
        at = Lexer.lineEnd(sql, at);
      } else if (!sql.startsWith("/*", at)) {
        at = Lexer.tokenEnd(sql, at);
      } else {
        int close = sql.indexOf("*/", at + 2);
        if (close < 0) {
          throw new SkepException(
              ErrorCode.SYNTAX, Lexer.place(sql, at) + " this comment is never closed with */");
        }
        at = close + 2;
      }
    }
  }

  /** Drops a byte order mark, and closing semicolons with any comment after them. */
  public static String trim(String statement) {
    String sql = statement.startsWith("\uFEFF") ? statement.substring(1) : statement;
    if (sql.indexOf(';') < 0) {
      return sql;
    }
    int cut = -1;
    for (int at = Lexer.skipBlank(sql, 0);
        at < sql.length();
        at = Lexer.skipBlank(sql, Lexer.tokenEnd(sql, at))) {
      if (sql.charAt(at) != ';') {
        cut = -1;
      } else if (cut < 0) {
        cut = at;
      }
    }
    // A path or a SET value may hold what looks like an open quote or comment.
    if (cut < 0 && sql.stripTrailing().endsWith(";")) {
      cut = sql.lastIndexOf(';');
    }
    return cut < 0 ? sql : sql.substring(0, cut);
  }
}
