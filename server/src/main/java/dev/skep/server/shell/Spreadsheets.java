package dev.skep.server.shell;

import java.util.regex.Pattern;

/** Writes text so that a spreadsheet reads it as one cell of text. */
public final class Spreadsheets {
  /**
   * What makes a spreadsheet evaluate a cell. Quotes before it count, so that one can be removed.
   */
  private static final Pattern FORMULA =
      Pattern.compile("(?![+-]\\d+(?:\\.\\d+)?\\z|-\\z)'*[=+\\-@\\t\\r]");

  private Spreadsheets() {}

  /** Whether it needs a leading {@code '}. */
  public static boolean isFormula(String text) {
    return !text.isEmpty()
        && !Character.isLetterOrDigit(text.charAt(0))
        && FORMULA.matcher(text).lookingAt();
  }

  /** An empty string is quoted, which tells it from NULL. */
  public static void appendCsv(StringBuilder line, String text) {
    // Spreadsheets in many countries split at semicolons too.
    if (text.isEmpty() || holds(text, ',', '"', ';')) {
      line.append('"').append(text.replace("\"", "\"\"")).append('"');
    } else {
      line.append(text);
    }
  }

  /** Whether the text has a control character or one of these. */
  static boolean holds(String text, char first, char second, char third) {
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c < ' ' || c == first || c == second || c == third) {
        return true;
      }
    }
    return false;
  }
}
