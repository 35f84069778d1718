package dev.skep.server.config;

import java.util.Map;
import java.util.TreeMap;

/** The server's configuration. Each area declares its own keys as {@link Setting} constants. */
public final class Settings {
  private final Map<String, String> given;

  /** Takes the values as they are; {@link SettingsLoader} checks an operator's. */
  public Settings(Map<String, String> given) {
    this.given = Map.copyOf(given);
  }

  /** Parses on each call, so read a setting once. */
  public <T> T get(Setting<T> setting) {
    try {
      return setting.parser().apply(given.getOrDefault(setting.name(), setting.defaultText()));
    } catch (IllegalArgumentException e) {
      throw new StartupException("Malformed setting " + setting.name() + ": " + e.getMessage(), e);
    }
  }

  /** The values of a family of free keys, such as {@code hadoop.}, without that prefix. */
  public Map<String, String> family(String prefix) {
    Map<String, String> values = new TreeMap<>();
    given.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            values.put(key.substring(prefix.length()), value);
          }
        });
    return values;
  }
}
