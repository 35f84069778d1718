package dev.skep.engine.builtin;

import dev.skep.engine.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * A quick way, in Java, to a built-in's result for usual values. It gets only arguments that Hive's
 * class would get too. Property tests hold each one to that class.
 */
public interface Shortcut {
  /** Stands for the result NULL. */
  Object NULL = new Object();

  /**
   * The result as a reused writable, or null to leave this row to Hive's class. For a table
   * function, it is the one row to forward.
   */
  @Nullable Object apply(Value[] arguments);

  /** Whether the arguments must be converted to the standard writables first. */
  default boolean needsWritables() {
    return true;
  }
}
