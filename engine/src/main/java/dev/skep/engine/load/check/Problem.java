package dev.skep.engine.load.check;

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

  static Problem of(String cause, String fix) {
    return new Problem(1, cause, fix);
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
