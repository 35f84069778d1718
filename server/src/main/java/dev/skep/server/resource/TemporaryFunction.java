package dev.skep.server.resource;

import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function of one session. It holds on to sources rather than to content, so it follows a jar
 * that is rebuilt and added again.
 *
 * @param own what its USING clause gave
 * @param jarSource the source of the jar that holds its class; null for a class of Hive's
 */
public record TemporaryFunction(
    String name,
    String className,
    List<Resource> own,
    @Nullable String jarSource,
    List<Overload> overloads,
    @Nullable Routine routine) {

  /** A function that is one class. */
  public TemporaryFunction(
      String name, String className, List<Resource> own, @Nullable String jarSource) {
    this(name, className, own, jarSource, List.of(), null);
  }

  /** Its class's jar comes first, then its own resources, then the session's jars. */
  public FunctionDefinition definition(List<Resource> sessionJars) {
    List<Resource> all = Stream.concat(own.stream(), sessionJars.stream()).distinct().toList();
    Stream<Resource> first = all.stream().filter(jar -> jar.source().equals(jarSource)).limit(1);
    return new FunctionDefinition(
        name,
        0,
        className,
        Stream.concat(first, all.stream()).distinct().toList(),
        overloads,
        routine);
  }

  TemporaryFunction following(Resource rebuilt) {
    List<Resource> updated = new ArrayList<>(own);
    updated.replaceAll(
        old ->
            old.kind() == rebuilt.kind() && old.source().equals(rebuilt.source()) ? rebuilt : old);
    return new TemporaryFunction(name, className, updated, jarSource, overloads, routine);
  }
}
