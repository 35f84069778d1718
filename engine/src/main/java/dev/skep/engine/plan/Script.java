package dev.skep.engine.plan;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The USING part of a TRANSFORM, MAP or REDUCE.
 *
 * @param input how rows are written to the script
 * @param output how its rows are read
 * @param defaultColumns whether AS is absent, so that the last column takes the rest of the line
 */
public record Script(String command, Format input, Format output, boolean defaultColumns) {

  /**
   * A ROW FORMAT clause.
   *
   * @param serde the SerDe's class; absent only where there is no clause at all
   * @param recordClass the class named by RECORDWRITER or RECORDREADER
   */
  public record Format(
      @Nullable String serde, Map<String, String> properties, @Nullable String recordClass) {
    /** Lines of tab-separated fields, with nested values written as JSON. */
    public static final Format DEFAULT = new Format(null, Map.of(), null);
  }
}
