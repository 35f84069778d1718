package dev.skep.model;

import java.util.List;

/**
 * A rule for a table's columns.
 *
 * @param detail the parent table and columns of a foreign key, or the expression of a DEFAULT or
 *     CHECK, as SQL; otherwise empty
 * @param enforced whether writes obey it; never so for keys
 */
public record Constraint(
    String name, Kind kind, List<String> columns, String detail, boolean rely, boolean enforced) {
  /** What is asserted of the columns. */
  public enum Kind {
    PRIMARY_KEY,
    FOREIGN_KEY,
    UNIQUE,
    NOT_NULL,
    DEFAULT,
    CHECK
  }
}
