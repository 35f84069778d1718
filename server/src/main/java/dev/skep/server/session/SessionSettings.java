package dev.skep.server.session;

import java.util.Map;

/** A session's Hive settings and variables. */
public final class SessionSettings {
  private final Map<String, String> changed;

  SessionSettings(Map<String, String> changed) {
    this.changed = changed;
  }

  /** The keys that differ from Hive's defaults. */
  public Map<String, String> changed() {
    return changed;
  }

  /** The value that the session or the operator gave, or else the fallback. */
  public String get(String key, String fallback) {
    return changed.getOrDefault(key, fallback);
  }

  public boolean flag(String key, boolean fallback) {
    return Boolean.parseBoolean(get(key, String.valueOf(fallback)));
  }
}
