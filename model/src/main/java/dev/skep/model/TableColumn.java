package dev.skep.model;

/** A declared column. The comment may be empty. */
public record TableColumn(String name, Type type, String comment) {
  /**
   * Begins the name of a file's column that its table has dropped. No declared name holds a dot.
   */
  public static final String DROPPED = ".";

  /** From Hive's name for the type. */
  public TableColumn(String name, String type, String comment) {
    this(name, new Type(type), comment);
  }
}
