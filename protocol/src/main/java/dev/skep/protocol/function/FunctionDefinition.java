package dev.skep.protocol.function;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a function name stands for.
 *
 * @param name bare for a temporary function, {@code database.name} for a permanent one
 * @param version counts from 1; 0 for a temporary function
 * @param resources its jars in the order of search, and its files and archives
 * @param overloads its signatures, if it was created in Impala's form; {@code className} then only
 *     lists their symbols
 * @param routine what its statement said, if that held its body or named a language
 */
public record FunctionDefinition(
    String name,
    int version,
    String className,
    List<Resource> resources,
    List<Overload> overloads,
    @Nullable Routine routine) {

  /** A function that is one class. */
  public FunctionDefinition(String name, int version, String className, List<Resource> resources) {
    this(name, version, className, resources, List.of(), null);
  }

  /** The name without the {@code @3} by which a statement may ask for one version. */
  public static String unversioned(String name) {
    return name.contains("@") ? name.replaceFirst("(?<=.)@\\d{1,9}$", "") : name;
  }

  /** The library or jar of one of its overloads. */
  public Resource file(Overload overload) {
    return resources.stream()
        .filter(r -> r.source().equals(overload.source()))
        .findFirst()
        .orElseThrow();
  }

  public boolean inSql() {
    return routine != null && routine.language() == Routine.Language.SQL;
  }
}
