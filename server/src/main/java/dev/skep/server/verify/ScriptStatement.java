package dev.skep.server.verify;

import dev.skep.server.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What {@code skep verify} must know of a statement before it sends it anywhere.
 *
 * @param orderKeys of its outermost ORDER BY: a column's name or number, or empty text for an
 *     expression
 * @param limited whether it has a LIMIT
 */
record ScriptStatement(Kind kind, List<String> orderKeys, boolean limited) {
  enum Kind {
    QUERY,
    /** It changes only its connection. */
    SETUP,
    OTHER
  }

  /** All are reserved, so none can be a bare name. */
  private static final Set<String> WRITING =
      Set.of("insert", "update", "delete", "merge", "create");

  private static final List<String> SETUP =
      List.of(
          "USE",
          "RESET",
          "ADD",
          "RELOAD",
          "CREATE TEMPORARY FUNCTION",
          "CREATE TEMPORARY MACRO",
          "DROP TEMPORARY FUNCTION",
          "DROP TEMPORARY MACRO");

  static ScriptStatement of(String sql) {
    var tokens = new Tokens(sql);
    if (Stream.of("SELECT", "WITH", "FROM", "VALUES", "(").noneMatch(tokens::peek)) {
      // These two families of keys belong to the whole server.
      boolean setup =
          SETUP.stream().anyMatch(words -> tokens.peek(words.split(" ")))
              || (tokens.peek("SET") && !sql.matches("(?is).*(system|metaconf):.*=.*"));
      return new ScriptStatement(setup ? Kind.SETUP : Kind.OTHER, List.of(), false);
    }
    List<String> outer = new ArrayList<>();
    boolean limited = false;
    for (int depth = 0; !tokens.atEnd(); ) {
      String token = tokens.next().toLowerCase(Locale.ROOT);
      // A variable could stand for anything.
      if (WRITING.contains(token) || (token.equals("$") && tokens.peek("{"))) {
        return new ScriptStatement(Kind.OTHER, List.of(), false);
      }
      limited |= token.equals("limit");
      depth += token.equals("(") ? 1 : 0;
      if (depth == 0) {
        outer.add(token.replace("`", ""));
      }
      depth -= token.equals(")") ? 1 : 0;
      if (depth == 0 && token.equals(")")) {
        outer.add("()");
      }
    }
    return new ScriptStatement(Kind.QUERY, orderKeys(" " + String.join(" ", outer)), limited);
  }

  private static List<String> orderKeys(String outer) {
    int start = outer.lastIndexOf(" order by ");
    return start < 0
        ? List.of()
        : Stream.of(
                outer
                    .substring(start + " order by ".length())
                    .replaceFirst(" limit .*", "")
                    .split(" , "))
            .map(
                key ->
                    key.replaceFirst("( asc| desc)?( nulls (first|last))?$", "")
                        .replaceFirst("^\\w+ \\. ", ""))
            .map(key -> key.matches("\\w+") ? key : "")
            .toList();
  }
}
