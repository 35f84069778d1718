package dev.skep.registry;

import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a permanent function.
 *
 * @param info under the name {@code database.name}
 */
public record FunctionVersion(
    int number,
    FunctionInfo info,
    List<Resource> resources,
    String createdBy,
    Instant createdAt,
    List<Overload> overloads,
    @Nullable Routine routine) {
  FunctionVersion named(String name) {
    return new FunctionVersion(
        number, info.named(name), resources, createdBy, createdAt, overloads, routine);
  }

  public FunctionDefinition definition() {
    return new FunctionDefinition(
        info.name(), number, info.className(), resources, overloads, routine);
  }
}
