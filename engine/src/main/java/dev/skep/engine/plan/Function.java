package dev.skep.engine.plan;

/** A function that a statement has resolved by name. Equal to another if it runs the same code. */
public sealed interface Function
    permits ScalarFunction, AggregateFunction, TableFunction, SqlFunction {
  /** The name by which errors call it. */
  String name();

  /** The class that its author wrote, not an adapter or bridge around it. */
  Class<?> implementation();

  /** Whether it came from a user's jar. */
  boolean isUserCode();
}
