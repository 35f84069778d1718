package dev.skep.engine.builtin;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A built-in written in DuckDB's SQL. In the template, {@code $0}, {@code $1} and so on stand for
 * the arguments, and {@code $J} for a call of Hive's own class, for the rows that SQL gets wrong.
 */
public record Rendering(String template, Operands operands) {
  public static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d+|J)");

  /** What the template may be given. */
  public enum Operands {
    /** It evaluates each one exactly once per row, so user calls are safe. */
    ANY,
    /** It may skip or repeat them. */
    PURE,
    /** It uses TRY, under which DuckDB allows neither Java calls nor subqueries. */
    NATIVE
  }

  static Rendering strict(String template) {
    return new Rendering(template, Operands.ANY);
  }

  static Rendering lazy(String template) {
    return new Rendering(template, Operands.PURE);
  }

  static Rendering tried(String template) {
    return new Rendering("TRY(" + template + ")", Operands.NATIVE);
  }

  /** The template, but Hive's class on the rows where the exception holds. */
  static Rendering unless(String exception, String template) {
    return lazy("CASE WHEN " + exception + " THEN $J ELSE " + template + " END");
  }

  /** The placeholders of the arguments from {@code first} on, joined. */
  static String arguments(int first, int count, String separator) {
    return IntStream.range(first, count)
        .mapToObj(i -> "$" + i)
        .collect(Collectors.joining(separator));
  }

  public boolean callsJava() {
    return template.contains("$J");
  }

  /** The positions of the arguments that occur more than once. */
  public Set<Integer> repeated() {
    Set<String> seen = new HashSet<>();
    Set<Integer> repeated = new HashSet<>();
    for (Matcher found = PLACEHOLDER.matcher(template); found.find(); ) {
      String position = found.group(1);
      if (!position.equals("J") && (!seen.add(position) || callsJava())) {
        repeated.add(Integer.parseInt(position));
      }
    }
    return repeated;
  }
}
