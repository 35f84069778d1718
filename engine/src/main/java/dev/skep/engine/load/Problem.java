package dev.skep.engine.load;

import dev.skep.model.TableColumn;
import org.jspecify.annotations.Nullable;

/**
 * Why a text file would be misread.
 *
 * @param line counts from 1
 * @param cause continues "line 7 ..."
 * @param fix a sentence that names the clause
 */
record Problem(long line, String cause, String fix) {
  private static final int EXCERPT_CHARACTERS = 60;
  private static final String QUOTE = "has a misplaced quote";

  static Problem of(String cause, String fix) {
    return new Problem(1, cause, fix);
  }

  static Problem notUtf8(String table) {
    return of(
        "is not valid UTF-8, so the file has another encoding",
        "Save it as UTF-8, or declare its encoding, for example: "
            + LoadCheck.setProperty(table, "serialization.encoding", "windows-1252"));
  }

  static Problem noPartitionValues() {
    return of(
        "has too few fields to end in the values of the partition columns",
        "Add PARTITION (column=value) to the statement.");
  }

  static Problem misplacedQuote(String text) {
    return of(
        QUOTE + ": " + quote(text),
        "Correct the line. A quote within a quoted value is written twice.");
  }

  static Problem value(String table, TableColumn column, String text) {
    return of(
        "has %s for column %s, which is no valid %s"
            .formatted(quote(text), column.name(), column.type()),
        "Correct it, or declare the column as string and convert it in a query. "
            + LoadCheck.allowNulls(table));
  }

  boolean isAboutQuotes() {
    return cause.startsWith(QUOTE);
  }

  String text() {
    return "line " + line + " " + cause + ".\n" + fix;
  }

  Problem at(long number) {
    return new Problem(number, cause, fix);
  }

  Problem withAdvice(@Nullable String more) {
    return more == null ? this : new Problem(line, cause, more + " " + fix);
  }

  /** Some of a user's text, in quotes and with control characters spelled out. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    text.codePoints()
        .limit(EXCERPT_CHARACTERS)
        .forEach(
            c ->
                quoted.append(
                    c == '\t' ? "\\t" : c < ' ' ? "\\%03o".formatted(c) : Character.toString(c)));
    return quoted + (text.codePointCount(0, text.length()) > EXCERPT_CHARACTERS ? "...'" : "'");
  }
}
