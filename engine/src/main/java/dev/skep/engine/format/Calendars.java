package dev.skep.engine.format;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tells from a file's properties in which calendar its writer counted the days before 1582. */
public final class Calendars {
  private static final String SPARK = "org.apache.spark.";

  private Calendars() {}

  /**
   * Empty unless Spark wrote the file. It has counted Gregorian days since 3.0, unless told not to.
   */
  public static Optional<Boolean> sparkIsProleptic(
      UnaryOperator<@Nullable String> properties, boolean int96) {
    String version = properties.apply(SPARK + "version");
    return version == null
        ? Optional.empty()
        : Optional.of(
            !version.matches(int96 ? "(2|3\\.0)\\..*" : "2\\..*")
                && properties.apply(SPARK + (int96 ? "legacyINT96" : "legacyDateTime")) == null);
  }
}
