package dev.skep.server.hive2;

import dev.skep.server.config.Setting;
import java.time.Duration;

/** The limits of HiveServer2's protocol. */
public final class Hive2Settings {
  public static final Setting<Long> MESSAGE_SIZE = Setting.size("hive2.max-message-size", "64MB");

  /** The time to log in, and the longest pause within a request or its reply. */
  public static final Setting<Duration> STALL_TIMEOUT =
      Setting.duration("hive2.stall-timeout", "30s");

  private Hive2Settings() {}
}
