package dev.skep.server.session;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.HashMap;
import java.util.Map;

/** A session's Hive settings and variables. Readers of the maps get unchanging snapshots. */
public final class SessionSettings {
  private static final int MAX_ENTRIES = 10_000;
  private static final int MAX_CHARACTERS = 16 << 20;

  private final User user;
  private final Map<String, String> initial;
  private volatile Map<String, String> changed;
  private volatile Map<String, String> variables = Map.of();

  SessionSettings(User user, Map<String, String> initial) {
    this.user = user;
    this.initial = initial;
    this.changed = initial;
  }

  /** The keys that the session or the operator has set. */
  public Map<String, String> changed() {
    return changed;
  }

  /** The variables of the {@code hivevar} namespace. */
  public Map<String, String> variables() {
    return variables;
  }

  /** The value that the session or the operator gave, or else the fallback. */
  public String get(String key, String fallback) {
    return changed.getOrDefault(key, fallback);
  }

  public boolean flag(String key, boolean fallback) {
    return Boolean.parseBoolean(get(key, String.valueOf(fallback)));
  }

  /** Whether the value is a secret that the session itself did not give. */
  public boolean isOperatorsSecret(String key) {
    return HiveKeys.isSecret(key) && initial.containsKey(key);
  }

  /** Sets a key, or throws why this user or this server cannot have that value. */
  public synchronized void set(String key, String value) {
    HiveKeys.check(user, key, value);
    changed = with(changed, key, value);
  }

  public synchronized void setVariable(String name, String value) {
    variables = with(variables, name, value);
  }

  /** Returns a key to what a new session has. */
  public synchronized void reset(String key) {
    Map<String, String> copy = new HashMap<>(changed);
    copy.compute(key, (_, _) -> initial.get(key));
    changed = Map.copyOf(copy);
  }

  public synchronized void resetAll() {
    changed = initial;
  }

  private static Map<String, String> with(Map<String, String> map, String key, String value) {
    Map<String, String> copy = new HashMap<>(map);
    copy.put(key, value);
    long characters =
        copy.entrySet().stream()
            .mapToLong(entry -> (long) entry.getKey().length() + entry.getValue().length())
            .sum();
    if (copy.size() > MAX_ENTRIES || characters > MAX_CHARACTERS) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "A session holds at most "
              + MAX_ENTRIES
              + " settings, of "
              + MAX_CHARACTERS
              + " characters in all, and as many variables");
    }
    return Map.copyOf(copy);
  }
}
