package dev.skep.sdk;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public method a function from one row's values to any number of rows. It returns an
 * {@link Iterable}, an {@link java.util.Iterator} or a {@link java.util.stream.Stream}. The fields
 * of a record become columns; any other element is the one column {@code col}. A NULL argument
 * gives no rows. Overloads and instances are as for {@link Scalar}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Table {
  /** Its name in SQL. */
  String name();

  /** One line for DESCRIBE FUNCTION, in which {@code _FUNC_} stands for the name. */
  String description() default "";
}
