package dev.skep.server.resource;

import dev.skep.server.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of fetching and uploading. */
public final class ResourceSettings {
  /** Of one file, and of what one archive unpacks to. */
  public static final Setting<Long> MAX_SIZE = Setting.size("resource.max-size", "4GB");

  public static final Setting<Duration> STALL_TIMEOUT =
      Setting.duration("resource.stall-timeout", "60s");

  /** URLs of Maven repositories, in the order of search. With none, Maven Central. */
  public static final Setting<List<String>> REPOSITORIES =
      Setting.list("resource.repositories", "");

  /** Keys that begin so go to Hadoop's file systems, without the prefix. */
  public static final String HADOOP = "hadoop.";

  private ResourceSettings() {}
}
