package dev.skep.engine.worker;

import dev.skep.storage.HadoopSettings;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.conf.HiveConf;

/** A {@link HiveConf} per distinct set of settings, because making one takes milliseconds. */
public final class Confs {
  private static final int KEPT = 32;

  private final HiveConf defaults = new HiveConf();
  private final LinkedHashMap<Map<String, String>, HiveConf> recent =
      new LinkedHashMap<>(KEPT, 1, true);

  private Map<String, String> fileSystemKeys = Map.of();

  /** With the operator's settings for Hadoop's file systems. */
  public Confs(Map<String, String> hadoop) {
    // Reading one key makes Hadoop parse its defaults, once for all copies.
    var _ = defaults.get("fs.defaultFS");
    HadoopSettings.S3_SCHEMES.forEach(defaults::set);
    hadoop.forEach(defaults::set);
  }

  /** With those in the file that the daemon names. */
  Confs() {
    this(Map.of());
    String operators = System.getProperty("skep.hadoop.settings");
    if (operators != null) {
      Properties settings = new Properties();
      try (Reader in = Files.newBufferedReader(Path.of(operators))) {
        settings.load(in);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      settings.stringPropertyNames().forEach(key -> defaults.set(key, settings.getProperty(key)));
    }
  }

  /** For a statement, or a task of one, that is about to run. No other statement may be running. */
  public synchronized HiveConf with(Map<String, String> settings) {
    Map<String, String> keys = HadoopSettings.ofFileSystems(settings);
    if (!keys.equals(fileSystemKeys)) {
      // Hadoop's cache would give this session the connections, and so the credentials, of the
      // last.
      try {
        FileSystem.closeAll();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      fileSystemKeys = keys;
    }
    HiveConf conf = recent.get(settings);
    if (conf == null) {
      conf = new HiveConf(defaults);
      settings.forEach(conf::set);
      recent.put(settings, conf);
      if (recent.size() > KEPT) {
        recent.pollFirstEntry();
      }
    }
    return conf;
  }

  /** Hive's documented defaults, which name no path of this machine. */
  static Map<String, String> hiveDefaults() {
    Map<String, String> all = new HashMap<>();
    for (HiveConf.ConfVars variable : HiveConf.ConfVars.values()) {
      String value = variable.getDefaultExpr();
      if (value != null) {
        all.put(variable.varname, value);
      }
    }
    return all;
  }
}
