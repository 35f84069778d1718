package dev.skep.protocol.function;

import java.util.List;

/**
 * What a function name stands for.
 *
 * @param name bare for a temporary function, {@code database.name} for a permanent one
 * @param version counts from 1; 0 for a temporary function
 * @param resources its jars in the order of search, and its files and archives
 * @param overloads its signatures, if it was created in Impala's form; {@code className} then only
 *     lists their symbols
 */
public record FunctionDefinition(
    String name,
    int version,
    String className,
    List<Resource> resources,
    List<Overload> overloads) {

  /** A function that is one class. */
  public FunctionDefinition(String name, int version, String className, List<Resource> resources) {
    this(name, version, className, resources, List.of());
  }

  /** The library or jar of one of its overloads. */
  public Resource file(Overload overload) {
    return resources.stream()
        .filter(r -> r.source().equals(overload.source()))
        .findFirst()
        .orElseThrow();
  }
}
