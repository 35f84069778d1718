package dev.skep.protocol.table;

import java.util.Map;

/** A namespace of tables, views and permanent functions. */
public record Database(String name, String comment, String owner, Map<String, String> properties) {}
