package dev.skep.protocol.table;

/** Something other than a table's present rows, which a query names by way of the table. */
public record Facet(Kind kind, String value) {
  public enum Kind {
    /** The value is a snapshot's id, or the name of a branch or tag. */
    VERSION,
    /** The value is the milliseconds since 1970. */
    TIME,
    /** The value is the third part of a name, such as {@code snapshots}. */
    NAMED
  }
}
