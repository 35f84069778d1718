package dev.skep.server.config;

import java.time.Duration;

/** Where the server listens, and the limits on its sessions. */
public final class ServerSettings {
  public static final Setting<String> BIND = Setting.text("bind", "127.0.0.1");
  public static final Setting<Integer> PORT = Setting.integer("port", 8765, 0, 65535);
  public static final Setting<Integer> HIVE2_PORT = Setting.integer("hive2.port", 10000, 0, 65535);

  /** What {@code --no-auth} turns off. */
  public static final Setting<Boolean> AUTH_ENABLED = Setting.flag("auth.enabled", true);

  public static final Setting<Duration> DRAIN_TIMEOUT =
      Setting.duration("shutdown.drain-timeout", "30s");
  public static final Setting<Duration> IDLE_TIMEOUT =
      Setting.duration("session.idle-timeout", "4h");
  public static final Setting<Integer> SESSIONS_PER_USER =
      Setting.integer("session.max-per-user", 2000, 1, Integer.MAX_VALUE);
  public static final Setting<Integer> OPEN_STATEMENTS =
      Setting.integer("session.max-open-statements", 1000, 1, Integer.MAX_VALUE);
  public static final Setting<Long> STATEMENT_LENGTH = Setting.size("statement.max-length", "16MB");
  public static final Setting<Long> RESULT_MEMORY = Setting.size("result.memory", "64MB");
  public static final Setting<Long> RESULT_DISK = Setting.size("result.disk", "4GB");
  public static final Setting<Duration> RESULT_STALL =
      Setting.duration("result.stall-timeout", "10s");

  /** The family of Hive settings that every session starts with. */
  public static final String SESSION_DEFAULTS = "session.default.";

  private ServerSettings() {}

  /**
   * The size of a request with room for the longest statement in any script, and for its envelope.
   */
  public static int requestBytes(Settings settings) {
    return Math.clamp(4 * settings.get(STATEMENT_LENGTH), 1 << 20, 1 << 30);
  }
}
