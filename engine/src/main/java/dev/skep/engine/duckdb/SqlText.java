package dev.skep.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Quotes text for DuckDB's SQL. */
public final class SqlText {
  private SqlText() {}

  /** An expression whose value is exactly this string. */
  public static String string(String value) {
    // SQL reaches DuckDB as a C string, which a NUL would end.
    return value.indexOf('\0') < 0
        ? "'" + value.replace("'", "''") + "'"
        : "decode(" + blob(value.getBytes(UTF_8)) + ")";
  }

  public static String blob(byte[] value) {
    return "unhex('" + HexFormat.of().formatHex(value) + "')";
  }

  public static String identifier(String name) {
    if (name.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("a name with a NUL character");
    }
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
