package dev.skep.protocol.function;

import java.util.List;
import java.util.Locale;

/**
 * One overload of a function. The components' names are a stored format.
 *
 * @param parameters Hive's type names, or {@code any}; a last one that repeats ends in {@code ...}
 */
public record Signature(List<String> parameters, String result, boolean nativeCode) {
  /** An overload in Java. */
  public Signature(List<String> parameters, String result) {
    this(parameters, result, false);
  }

  /** Such as {@code getbit(BIGINT, INT)}. */
  public String call(String function) {
    return function + "(" + String.join(", ", parameters).toUpperCase(Locale.ROOT) + ")";
  }

  public String returnType() {
    return result.toUpperCase(Locale.ROOT);
  }
}
