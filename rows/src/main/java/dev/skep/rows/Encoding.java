package dev.skep.rows;

/** How a result column's values are laid out in a {@link Batch}. */
public enum Encoding {
  /** Whole numbers, and booleans as 0 and 1. */
  LONG,
  /** Doubles, and floats widened exactly. */
  DOUBLE,
  /** Binary values as they are; every other type as the UTF-8 text that HiveServer2 sends. */
  BYTES;

  /** The encoding of a Hive type, given by its name, such as {@code decimal(7,2)}. */
  public static Encoding of(String hiveType) {
    switch (hiveType) {
      case "boolean":
      case "tinyint":
      case "smallint":
      case "int":
      case "bigint":
        return LONG;
      case "float":
      case "double":
        return DOUBLE;
      default:
        return BYTES;
    }
  }
}
