package dev.skep.server.syntax;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A cursor over a statement's words, quoted texts and symbols. It reads no further than it is asked
 * to, and skips comments. Keywords match in any letter case.
 */
public final class Tokens {
  private final String sql;
  private int position;

  public Tokens(String sql) {
    this.sql = sql;
  }

  /** The whole statement. */
  public String sql() {
    return sql;
  }

  /** Whether these keywords or one-character symbols come next, in this order. */
  public boolean peek(String... words) {
    return match(words) >= 0;
  }

  /** Consumes all of the words if they come next, and otherwise none. */
  public boolean accept(String... words) {
    int end = match(words);
    if (end >= 0) {
      position = end;
    }
    return end >= 0;
  }

  /** Consumes the first of the alternatives that comes next. */
  public boolean acceptAny(String... alternatives) {
    for (String word : alternatives) {
      if (accept(word)) {
        return true;
      }
    }
    return false;
  }

  public void expect(String... words) {
    if (!accept(words)) {
      throw error(String.join(" ", words));
    }
  }

  /** A bare or back-quoted name, in lower case. */
  public String identifier() {
    int start = start();
    if (sql.startsWith("`", start)) {
      return quoted("a closing `").replace("``", "`").toLowerCase(Locale.ROOT);
    }
    if (atEnd() || !Lexer.isWordPart(sql.charAt(start))) {
      throw error("a name");
    }
    return next().toLowerCase(Locale.ROOT);
  }

  /** {@code name}, {@code database.name}, or the two within one pair of back quotes. */
  public Name name() {
    String first = identifier();
    if (accept(".")) {
      return new Name(first, identifier());
    }
    int dot = first.indexOf('.');
    return dot < 0
        ? new Name(null, first)
        : new Name(first.substring(0, dot), first.substring(dot + 1));
  }

  public boolean atString() {
    return !atEnd() && Lexer.isQuote(sql.charAt(start()));
  }

  /** The value of a quoted string. */
  public String string() {
    if (!atString()) {
      throw error("a quoted string");
    }
    return Lexer.unescape(quoted("a closing quote"));
  }

  /**
   * A quoted string, or a text between {@code $$} without the line break that follows the first.
   */
  public String body() {
    if (!sql.startsWith(Lexer.BODY_QUOTE, start())) {
      return string();
    }
    int quote = Lexer.BODY_QUOTE.length();
    if (sql.indexOf(Lexer.BODY_QUOTE, start() + quote) < 0) {
      throw error("a closing " + Lexer.BODY_QUOTE);
    }
    String token = next();
    return token.substring(quote, token.length() - quote).replaceFirst("^[ \\t]*\\R", "");
  }

  /** A cursor of its own at the same place, for looking ahead. */
  public Tokens copy() {
    Tokens copy = new Tokens(sql);
    copy.position = position;
    return copy;
  }

  /** The text from the place of an earlier copy to this one's. */
  public String since(Tokens earlier) {
    return sql.substring(Math.min(earlier.start(), position), position);
  }

  /** A whole number with no sign. */
  public int integer() {
    if (!sql.substring(start(), Lexer.tokenEnd(sql, start())).matches("\\d{1,9}")) {
      throw error("a number");
    }
    return Integer.parseInt(next());
  }

  /** The next token as it was written; empty at the end. */
  public String next() {
    int start = start();
    position = Lexer.tokenEnd(sql, start);
    return sql.substring(start, position);
  }

  /** All that follows as it was written, less outer blanks and any comment that follows a blank. */
  public String rest() {
    StringBuilder rest = new StringBuilder();
    while (position < sql.length()) {
      if (sql.startsWith("--", position)
          && (position == 0 || Character.isWhitespace(sql.charAt(position - 1)))) {
        position = Lexer.lineEnd(sql, position);
      } else {
        int end = Lexer.tokenEnd(sql, position);
        rest.append(sql, position, end);
        position = end;
      }
    }
    return rest.toString().strip();
  }

  public boolean atEnd() {
    return start() == sql.length();
  }

  public void expectEnd() {
    if (!atEnd()) {
      throw error("the end of the statement");
    }
  }

  /** A syntax error at the cursor, in Hive's words. */
  public SkepException error(String expected) {
    int start = start();
    List<String> near = new ArrayList<>();
    for (int at = start; near.size() < 3; ) {
      int end = Lexer.tokenEnd(sql, at);
      near.add(at == end ? "<EOF>" : sql.substring(at, Math.min(end, at + 100)));
      at = Lexer.skipBlank(sql, end);
    }

    return new SkepException(
        ErrorCode.SYNTAX,
        Lexer.place(sql, start)
            + " cannot recognize input near '"
            + String.join("' '", near)
            + "'; expected "
            + expected);
  }

  private int start() {
    return Lexer.skipBlank(sql, position);
  }

  private String quoted(String expected) {
    if (Lexer.closingQuote(sql, start()) < 0) {
      throw error(expected);
    }
    String token = next();
    return token.substring(1, token.length() - 1);
  }

  private int match(String[] words) {
    int end = position;
    for (String word : words) {
      int start = Lexer.skipBlank(sql, end);
      end = Lexer.tokenEnd(sql, start);
      if (end - start != word.length() || !sql.regionMatches(true, start, word, 0, word.length())) {
        return -1;
      }
    }
    return end;
  }
}
