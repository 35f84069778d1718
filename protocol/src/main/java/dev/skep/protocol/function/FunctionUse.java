package dev.skep.protocol.function;

/**
 * What one version of a function did in a statement, or in several together.
 *
 * @param name and {@code version} as in its {@link FunctionDefinition}
 * @param calls the rows that it was given
 * @param nanos summed over all threads
 * @param nulls its NULL results
 * @param failures the statements that it failed
 */
public record FunctionUse(
    String name, int version, long calls, long nanos, long nulls, long failures) {

  public FunctionUse plus(FunctionUse other) {
    return new FunctionUse(
        name,
        version,
        calls + other.calls,
        nanos + other.nanos,
        nulls + other.nulls,
        failures + other.failures);
  }
}
