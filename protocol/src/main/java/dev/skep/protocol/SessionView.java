package dev.skep.protocol;

import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import java.util.List;
import java.util.Map;

/**
 * A session as one statement sees it. Workers keep no session state but caches, so any worker can
 * run any statement.
 *
 * @param mayRunCode whether the user may name classes, scripts and paths
 * @param settings the keys that differ from Hive's defaults
 * @param resources in the order of adding, newest last
 * @param functions temporary functions by name
 * @param macros the CREATE TEMPORARY MACRO statement of each macro, by name
 */
public record SessionView(
    String id,
    String user,
    boolean mayRunCode,
    String database,
    Map<String, String> settings,
    List<Resource> resources,
    Map<String, FunctionDefinition> functions,
    Map<String, String> macros) {
  /** The setting that chooses where plans run. */
  public static final String ENGINE = "skep.engine";

  public boolean runsOnSpark() {
    return "spark".equalsIgnoreCase(settings.get(ENGINE));
  }
}
