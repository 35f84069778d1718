package dev.skep.sdk;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a class a function from many rows to one value. An instance is the state of one group, or
 * of a part of one. It needs a constructor without parameters, and these public methods:
 *
 * <ul>
 *   <li>{@code add(...)} takes a row, and may be overloaded. Rows with a NULL argument are skipped.
 *   <li>{@code merge(other)} takes in a later part. It must neither change {@code other} nor share
 *       anything with it that it changes afterwards.
 *   <li>{@code result()} gives the value, also for no rows at all.
 * </ul>
 *
 * <p>On Spark, the states of a class that is {@link java.io.Serializable} cross the shuffle. For
 * any other class, the rows do.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Aggregate {
  /** Its name in SQL. */
  String name();

  /** One line for DESCRIBE FUNCTION, in which {@code _FUNC_} stands for the name. */
  String description() default "";

  /** The type of a {@code BigDecimal} result, as for {@link Scalar#returns}. */
  String returns() default "decimal(38,18)";
}
