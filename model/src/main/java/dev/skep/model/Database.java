package dev.skep.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A namespace of tables, views and permanent functions.
 *
 * @param location the URI of the folder for its external tables that name none; null leaves the
 *     choice to the server, which fills it in before it answers a worker
 * @param onlyExternal whether its catalog has no warehouse, so that a new table is always a folder
 */
public record Database(
    String name,
    String comment,
    String owner,
    Map<String, String> properties,
    @Nullable String location,
    boolean onlyExternal) {
  /** One of Skep's own. */
  public Database(
      String name,
      String comment,
      String owner,
      Map<String, String> properties,
      @Nullable String location) {
    this(name, comment, owner, properties, location, false);
  }

  /** The database that always exists. */
  public static final String DEFAULT = "default";

  /** The read-only database of the built-in functions, which is not in the catalog. */
  public static final String BUILTINS = "_builtins";

  /** Whether the name is that of the built-ins' database, also in Impala's spelling. */
  public static boolean isBuiltins(String name) {
    return name.equals(BUILTINS) || name.equals("_impala_builtins");
  }

  /** For a statement that would change a database, or keep tables in it. */
  public static void refuseBuiltins(String name) {
    if (isBuiltins(name)) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          name + " is the read-only database of the built-in functions, and holds nothing else");
    }
  }
}
