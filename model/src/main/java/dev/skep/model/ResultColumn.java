package dev.skep.model;

/** A column of a result. */
public record ResultColumn(String label, Type type) {
  /** From Hive's name for the type. */
  public ResultColumn(String label, String type) {
    this(label, new Type(type));
  }
}
