package dev.skep.server.syntax;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC search pattern, in any letter case: {@code %}, {@code _} and a backslash to escape them.
 * Thrift clients also send {@code *} and {@code .*} for {@code %}. Null matches every name.
 */
public final class NamePattern implements Predicate<String> {
  private static final char ANY_TEXT = '\u0000';
  private static final char ANY_CHARACTER = '\u0001';

  private final String pattern;

  public NamePattern(@Nullable String text) {
    String source = text == null ? "%" : text.toLowerCase(Locale.ROOT).replace(".*", "%");
    StringBuilder marked = new StringBuilder();
    for (int i = 0; i < source.length(); i++) {
      marked.append(
          switch (source.charAt(i)) {
            case '%', '*' -> ANY_TEXT;
            case '_' -> ANY_CHARACTER;
            case '\\' -> source.charAt(Math.min(++i, source.length() - 1));
            default -> source.charAt(i);
          });
    }
    pattern = marked.toString();
  }

  /** The LIKE of a SHOW statement: alternatives between {@code |}, where a star is no wildcard. */
  public static Predicate<String> like(String text) {
    List<NamePattern> alternatives =
        Stream.of(text.split("\\|"))
            .map(part -> new NamePattern(part.strip().replaceAll("(?<!\\\\)\\*", "\\\\*")))
            .toList();
    return name -> alternatives.stream().anyMatch(alternative -> alternative.test(name));
  }

  /** Returns only to the latest wildcard, so no pattern takes exponential time. */
  @Override
  public boolean test(String name) {
    int at = 0;
    int afterWildcard = -1;
    int resume = 0;
    for (int position = 0; position < name.length(); ) {
      if (holds(at, ANY_TEXT)) {
        afterWildcard = ++at;
        resume = position;
      } else if (holds(at, ANY_CHARACTER) || holds(at, name.charAt(position))) {
        at++;
        position++;
      } else if (afterWildcard >= 0) {
        at = afterWildcard;
        position = ++resume;
      } else {
        return false;
      }
    }
    while (holds(at, ANY_TEXT)) {
      at++;
    }
    return at == pattern.length();
  }

  private boolean holds(int index, char expected) {
    return index < pattern.length() && pattern.charAt(index) == expected;
  }
}
