package dev.skep.protocol.function;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A class in a jar that is meant to be a function, or several.
 *
 * @param functions under the names that the class gives itself; empty if there is a problem
 * @param problem why it cannot be used
 * @param missing the classes that it refers to, also through others of its jars, and that are
 *     nowhere
 */
public record FunctionClass(
    String name,
    int javaVersion,
    List<FunctionInfo> functions,
    @Nullable String problem,
    List<String> missing) {}
