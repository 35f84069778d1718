package dev.skep.engine.function.call;

import dev.skep.engine.plan.Function;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The base of every adapter from a kind of class to {@link Function}. */
abstract class JavaFunction {
  public final Origin origin;
  private final @Nullable Object variant;

  /**
   * @param variant tells apart functions of one class, such as casts to different types
   */
  JavaFunction(Origin origin, @Nullable Object variant) {
    this.origin = origin;
    this.variant = variant;
  }

  public final String name() {
    return origin.name();
  }

  public final Class<?> implementation() {
    return origin.type();
  }

  public final boolean isUserCode() {
    return origin.isUserCode();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof JavaFunction function
        && implementation() == function.implementation()
        && Objects.equals(variant, function.variant);
  }

  @Override
  public final int hashCode() {
    return Objects.hash(implementation(), variant);
  }

  @Override
  public final String toString() {
    return name();
  }
}
