package dev.skep.protocol.function;

import java.util.List;

/**
 * What loading a function's class shows.
 *
 * @param description its one-line description, in which {@code _FUNC_} stands for its name; may be
 *     empty, as may {@code extended}
 * @param signatures empty if the function decides on its types for each call
 */
public record FunctionInfo(
    String name,
    Kind kind,
    String className,
    String description,
    String extended,
    List<Signature> signatures) {

  /** Where in a query a function may stand. */
  public enum Kind {
    SCALAR,
    AGGREGATE,
    TABLE
  }

  public FunctionInfo named(String other) {
    return new FunctionInfo(other, kind, className, description, extended, signatures);
  }

  /** Its name without a database. */
  public String bareName() {
    return name.substring(name.indexOf('.') + 1);
  }
}
