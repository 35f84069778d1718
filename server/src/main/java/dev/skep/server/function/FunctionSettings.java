package dev.skep.server.function;

import dev.skep.server.config.Setting;
import java.util.List;

/** The settings that declare functions for every session. */
public final class FunctionSettings {
  /** A relative path starts in the folder of the configuration. */
  public static final Setting<List<String>> JARS = Setting.list("functions.jars", "");

  /** With none, all packages. */
  public static final Setting<List<String>> PACKAGES = Setting.list("functions.packages", "");

  private FunctionSettings() {}
}
