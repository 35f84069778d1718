package dev.skep.server.function;

import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.server.syntax.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed CREATE FUNCTION statement. */
record CreateFunction(
    Name name, String className, List<Using> using, IfExists ifExists, @Nullable Routine routine) {
  record Using(Resource.Kind kind, String source) {}
}
