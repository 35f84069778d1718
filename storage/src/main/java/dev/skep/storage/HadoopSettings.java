package dev.skep.storage;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** Which of Hadoop's keys are about file systems, and which of a session's the daemon may use. */
public final class HadoopSettings {
  public static final String DEFAULT_FS = "fs.defaultFS";

  /** Has S3's older schemes served too, in locations that other programs wrote. */
  public static final Map<String, String> S3_SCHEMES =
      Map.of(
          "fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem",
          "fs.s3n.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");

  private static final Pattern FILE_SYSTEM =
      Pattern.compile("(fs|dfs|ipc|hadoop\\.(security|rpc))\\..*");
  private static final String S3 = "fs\\.s3a\\.(bucket\\..+\\.)?";
  private static final Pattern ADDRESS =
      Pattern.compile(
          S3 + "endpoint|dfs\\.(nameservices|(ha\\.namenodes|namenode\\.rpc-address)\\..+)");

  /** Other keys name classes and local files, with which a session could steer the daemon. */
  private static final Pattern SIGN_IN =
      Pattern.compile(
          S3
              + "((access|secret)\\.key|session\\.token|endpoint\\.region|path\\.style\\.access"
              + "|connection\\.ssl\\.enabled|requester\\.pays\\.enabled|encryption\\.(algorithm|key)"
              + "|assumed\\.role\\.(arn|external\\.id|session\\.name)|(aws|assumed\\.role)\\.credentials\\.provider)"
              + "|dfs\\.client\\.(use\\.datanode\\.hostname|failover\\.proxy\\.provider\\..+)");

  /** Those that read no file of the server's account and start no program. */
  private static final Pattern PROVIDERS =
      Pattern.compile(
          "(\\s*[\\w.]+\\.((Simple|Temporary|Anonymous)AWS|AssumedRole|EnvironmentVariable|IAMInstance"
              + "|InstanceProfile|Container|WebIdentityToken(File)?)Credentials?Provider\\s*(,|$))+");

  private HadoopSettings() {}

  /** What a cluster's {@code core-site.xml} and {@code hdfs-site.xml} say about file systems. */
  public static Map<String, String> read(Path folder) {
    var files = new Configuration(false);
    for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
      if (Files.exists(folder.resolve(name))) {
        files.addResource(Uris.hadoopPath(folder.resolve(name).toString()));
      }
    }
    Map<String, String> all = new HashMap<>();
    files.forEach(entry -> all.put(entry.getKey(), entry.getValue()));
    return ofFileSystems(all);
  }

  public static Map<String, String> ofFileSystems(Map<String, String> settings) {
    Map<String, String> kept = new HashMap<>(settings);
    kept.keySet().removeIf(FILE_SYSTEM.asMatchPredicate().negate());
    return kept;
  }

  /** Those of a session's settings that say where a store is and how to sign in to it. */
  public static Map<String, String> forDaemon(Map<String, String> settings) {
    Map<String, String> kept = new HashMap<>(settings);
    kept.keySet().removeIf(key -> !isAddress(key) && !SIGN_IN.matcher(key).matches());
    return kept;
  }

  /** Whether the key decides which server a URI leads to. */
  public static boolean isAddress(String key) {
    return ADDRESS.matcher(key).matches();
  }

  /** Refuses a session's value with which Hadoop would read the daemon's environment or files. */
  static void check(String key, String value) {
    if (value.contains("${")
        || (key.endsWith(".credentials.provider") && !PROVIDERS.matcher(value).matches())) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "this value of %s can only be set by the server's operator, as hadoop.%1$s"
              .formatted(key));
    }
  }
}
