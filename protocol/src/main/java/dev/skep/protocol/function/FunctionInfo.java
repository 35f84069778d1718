package dev.skep.protocol.function;

/**
 * What loading a function's class shows.
 *
 * @param description its one-line description, in which {@code _FUNC_} stands for its name; may be
 *     empty, as may {@code extended}
 */
public record FunctionInfo(
    String name, Kind kind, String className, String description, String extended) {
  /** Where in a query a function may stand. */
  public enum Kind {
    SCALAR,
    AGGREGATE,
    TABLE
  }
}
