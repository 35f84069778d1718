package dev.skep.server.syntax;

import java.util.HexFormat;

/** Where HiveQL's tokens begin and end. An unclosed quote or comment runs to the end. */
public final class Lexer {
  /** Stands before and after a function's body, which is taken just as it is written. */
  public static final String BODY_QUOTE = "$$";

  private Lexer() {}

  /** The first position from {@code at} that is neither blank nor in a comment. */
  public static int skipBlank(String sql, int at) {
    while (at < sql.length()) {
      if (Character.isWhitespace(sql.charAt(at)) || sql.charAt(at) == '\uFEFF') {
        at++;
      } else if (sql.startsWith("--", at)) {
        at = lineEnd(sql, at);
      } else if (sql.startsWith("/*", at)) {
        int close = sql.indexOf("*/", at + 2);
        at = close < 0 ? sql.length() : close + 2;
      } else {
        break;
      }
    }
    return at;
  }

  /** A position as Hive's errors give it. */
  static String place(String sql, int at) {
    long line = 1 + sql.chars().limit(at).filter(c -> c == '\n').count();
    return "line " + line + ":" + (at - sql.lastIndexOf('\n', at - 1) - 1);
  }

  static int lineEnd(String sql, int at) {
    while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
      at++;
    }
    return at;
  }

  /** The end of the word, quoted text or single symbol at {@code start}. */
  public static int tokenEnd(String sql, int start) {
    if (start >= sql.length()) {
      return sql.length();
    }
    if (sql.startsWith(BODY_QUOTE, start)) {
      int close = sql.indexOf(BODY_QUOTE, start + BODY_QUOTE.length());
      return close < 0 ? sql.length() : close + BODY_QUOTE.length();
    }
    char first = sql.charAt(start);
    int at = start + 1;
    if (isQuote(first) || first == '`') {
      int close = closingQuote(sql, start);
      return close < 0 ? sql.length() : close + 1;
    }
    while (isWordPart(first) && at < sql.length() && isWordPart(sql.charAt(at))) {
      at++;
    }
    return at;
  }

  /** Where the quote at {@code start} closes, or -1. */
  static int closingQuote(String sql, int start) {
    char quote = sql.charAt(start);
    for (int at = start + 1; at < sql.length(); at++) {
      if (quote == '`' ? sql.startsWith("``", at) : sql.charAt(at) == '\\') {
        at++;
      } else if (sql.charAt(at) == quote) {
        return at;
      }
    }
    return -1;
  }

  static boolean isQuote(char c) {
    return c == '\'' || c == '"';
  }

  static boolean isWordPart(char c) {
    return c == '_' || Character.isLetterOrDigit(c);
  }

  /** The value of a string literal's body, by Hive's escapes. */
  static String unescape(String body) {
    StringBuilder value = new StringBuilder();
    int at = 0;
    while (at < body.length()) {
      char c = body.charAt(at++);
      if (c != '\\') {
        value.append(c);
        continue;
      }
      String ahead = body.substring(at, Math.min(body.length(), at + 5));
      if (ahead.matches("u\\p{XDigit}{4}")) {
        value.append((char) HexFormat.fromHexDigits(ahead, 1, 5));
        at += 5;
      } else if (ahead.matches("(?s)[01][0-7]{2}.*")) {
        value.append((char) Integer.parseInt(ahead, 0, 3, 8));
        at += 3;
      } else {
        char escaped = body.charAt(at++);
        switch (escaped) {
          case '0' -> value.append('\0');
          case 'b' -> value.append('\b');
          case 'n' -> value.append('\n');
          case 'r' -> value.append('\r');
          case 't' -> value.append('\t');
          case 'Z' -> value.append((char) 26);
          case '%', '_' -> value.append('\\').append(escaped);
          default -> value.append(escaped);
        }
      }
    }
    return value.toString();
  }
}
