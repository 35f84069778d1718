package dev.skep.server.resource;

import dev.skep.server.config.Installation;
import dev.skep.server.config.Setting;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import dev.skep.storage.HadoopSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

  /** The keys of Hadoop's file systems: the operator's, over those in {@code HADOOP_CONF_DIR}. */
  public static Map<String, String> hadoop(Settings settings) {
    Map<String, String> keys = new HashMap<>();
    try {
      Installation.folderIn("HADOOP_CONF_DIR").map(HadoopSettings::read).ifPresent(keys::putAll);
    } catch (RuntimeException e) {
      throw new StartupException("Cannot read the files in HADOOP_CONF_DIR: " + e.getMessage(), e);
    }
    keys.putAll(settings.family(HADOOP));
    return keys;
  }
}
