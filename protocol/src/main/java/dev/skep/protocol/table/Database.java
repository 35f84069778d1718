package dev.skep.protocol.table;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A namespace of tables, views and permanent functions.
 *
 * @param location the URI of the folder for its external tables that name none; null leaves the
 *     choice to the server, which fills it in before it answers a worker
 */
public record Database(
    String name,
    String comment,
    String owner,
    Map<String, String> properties,
    @Nullable String location) {
  /** The database that always exists. */
  public static final String DEFAULT = "default";
}
