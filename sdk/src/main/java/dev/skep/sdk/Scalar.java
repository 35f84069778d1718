package dev.skep.sdk;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public method a function from one row's values to one value. The class's other public
 * methods of the same Java name are its overloads, and need no annotation.
 *
 * <p>A method that is not static is called on one instance per call site and thread. If that is
 * {@link AutoCloseable}, it is closed before the statement commits.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Scalar {
  /** For {@link #returns}: the type that the first argument has, with its precision and scale. */
  String FIRST_ARGUMENT = "first argument";

  /** Its name in SQL. */
  String name();

  /** One line for DESCRIBE FUNCTION, in which {@code _FUNC_} stands for the name. */
  String description() default "";

  /** The type of a {@code BigDecimal} result. */
  String returns() default "decimal(38,18)";

  /**
   * Whether NULL is passed as {@code null}. Otherwise, and always for a primitive parameter, a NULL
   * argument gives NULL without a call.
   */
  boolean acceptsNull() default false;

  /** Whether equal arguments give equal results, so that a call on constants may be made once. */
  boolean deterministic() default true;
}
