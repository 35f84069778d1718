package dev.skep.protocol.function;

import java.util.List;

/**
 * What a function name stands for.
 *
 * @param name bare for a temporary function, {@code database.name} for a permanent one
 * @param version counts from 1; 0 for a temporary function
 * @param resources its jars in the order of search, and its files and archives
 */
public record FunctionDefinition(
    String name, int version, String className, List<Resource> resources) {}
