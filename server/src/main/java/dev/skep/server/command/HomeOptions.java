package dev.skep.server.command;

import dev.skep.server.config.Home;
import dev.skep.server.config.Installation;
import dev.skep.server.config.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that works on a home. */
public final class HomeOptions {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "The folder for the catalog, jars and tables (default: SKEP_HOME or ~/.skep).")
  private @Nullable Path home;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting; see docs/settings.md.")
  private Map<String, String> overrides = new HashMap<>();

  public Home home() {
    return home == null ? Home.byDefault() : new Home(home);
  }

  /** The settings of the file, the environment, {@code --set}, and last the command's own. */
  public Settings settings(Map<String, String> fromOptions) {
    // Commands report their own failures, and a server starts its log anew. Libraries would only
    // narrate.
    Logger.getLogger("").setLevel(Level.OFF);
    Map<String, String> all = new HashMap<>(overrides);
    all.putAll(fromOptions);
    return KnownSettings.loader().load(Installation.current().settingsFile(), System.getenv(), all);
  }
}
