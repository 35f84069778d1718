package dev.skep.protocol.function;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * One signature of a function that was created in Impala's form. The components' names are a stored
 * format. Types are written as Hive writes them.
 *
 * @param variadic whether the last parameter stands for one or more arguments
 * @param state an aggregate's INTERMEDIATE type; otherwise the same as {@code returns}
 * @param source that of the function's resource which holds the code: a library or a jar
 * @param symbols as the statement gave them; for a jar, SYMBOL is a class
 */
public record Overload(
    List<String> parameters,
    boolean variadic,
    String returns,
    String state,
    String source,
    Map<Clause, String> symbols,
    String comment) {

  /** The clauses that name a symbol. */
  public enum Clause {
    SYMBOL,
    INIT_FN,
    UPDATE_FN,
    MERGE_FN,
    SERIALIZE_FN,
    FINALIZE_FN,
    PREPARE_FN,
    CLOSE_FN
  }

  /** What a name with these overloads is. They are all scalar, or all aggregates. */
  public static FunctionInfo describe(String name, List<Overload> overloads) {
    return new FunctionInfo(
        name,
        overloads.getFirst().aggregates() ? FunctionInfo.Kind.AGGREGATE : FunctionInfo.Kind.SCALAR,
        overloads.stream().map(Overload::mainSymbol).distinct().collect(Collectors.joining(", ")),
        overloads.stream().map(Overload::description).collect(Collectors.joining("\n")),
        "",
        overloads.stream().map(Overload::signature).toList());
  }

  /** Any other location is that of a native library. */
  public static boolean isJar(String location) {
    return location.matches("(?is)ivy:.*|.*\\.jar([?#].*)?");
  }

  public boolean aggregates() {
    return symbols.containsKey(Clause.UPDATE_FN);
  }

  /** The symbol that is called for each row. */
  public String mainSymbol() {
    return Objects.requireNonNull(symbols.get(aggregates() ? Clause.UPDATE_FN : Clause.SYMBOL));
  }

  /** Such as {@code (string, int...)}. It tells the overloads of a name apart. */
  public String parameterList() {
    return parameterList(parameters, variadic);
  }

  public static String parameterList(List<String> parameters, boolean variadic) {
    return "(" + String.join(", ", parameters) + (variadic ? "...)" : ")");
  }

  public Overload from(String otherSource) {
    return new Overload(parameters, variadic, returns, state, otherSource, symbols, comment);
  }

  private String description() {
    return "_FUNC_"
        + parameterList()
        + " returns "
        + returns
        + (comment.isEmpty() ? "" : " - " + comment);
  }

  private Signature signature() {
    List<String> shown = new ArrayList<>(parameters);
    if (variadic) {
      shown.add(shown.removeLast() + "...");
    }
    return new Signature(shown, returns, !isJar(source));
  }
}
