package dev.skep.model;

/** A declared column. The comment may be empty. */
public record TableColumn(String name, Type type, String comment) {
  /** From Hive's name for the type. */
  public TableColumn(String name, String type, String comment) {
    this(name, new Type(type), comment);
  }
}
