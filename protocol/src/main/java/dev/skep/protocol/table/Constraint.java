package dev.skep.protocol.table;

import java.util.List;

/**
 * A constraint that is declared but not enforced.
 *
 * @param detail the parent table and columns of a foreign key, as SQL; otherwise empty
 */
public record Constraint(
    String name, Kind kind, List<String> columns, String detail, boolean rely) {
  /** What is asserted of the columns. */
  public enum Kind {
    PRIMARY_KEY,
    FOREIGN_KEY,
    UNIQUE,
    NOT_NULL
  }
}
