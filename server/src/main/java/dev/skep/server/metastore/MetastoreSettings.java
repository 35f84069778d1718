package dev.skep.server.metastore;

import dev.skep.server.config.HiveSite;
import dev.skep.server.config.Setting;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * How to reach a Hive metastore.
 *
 * @param keys Hive's own keys that begin with {@code hive.metastore.}, without that prefix
 */
public record MetastoreSettings(
    List<URI> uris,
    List<String> writable,
    Duration timeout,
    Map<String, String> keys,
    KerberosLogin login) {
  /** Keys that begin so take the place of those in {@code hive-site.xml}. */
  public static final String FAMILY = "hive.metastore.";

  static final Setting<List<String>> WRITABLE = Setting.list("metastore.writable", "");
  static final Setting<Duration> TIMEOUT = Setting.duration("metastore.timeout", "60s");

  /** Empty unless the settings or Hive's file name a metastore. */
  static Optional<MetastoreSettings> of(Settings settings, Map<String, String> environment) {
    Map<String, String> keys =
        new HashMap<>(HiveSite.file(environment).map(MetastoreSettings::read).orElse(Map.of()));
    keys.putAll(settings.family(FAMILY));
    String named = keys.getOrDefault("uris", "").strip();
    if (named.isEmpty()) {
      return Optional.empty();
    }
    for (String key :
        List.of("client.transport.mode", "service.discovery.mode", "client.auth.mode")) {
      if (!List.of("", "binary", "nosasl", "kerberos")
          .contains(keys.getOrDefault(key, "").toLowerCase(Locale.ROOT))) {
        throw new StartupException(
            "%s%s=%s is not supported".formatted(FAMILY, key, keys.get(key)));
      }
    }
    return Optional.of(
        new MetastoreSettings(
            Stream.of(named.split("\\s*,\\s*")).map(MetastoreSettings::uri).toList(),
            settings.get(WRITABLE).stream().map(name -> name.toLowerCase(Locale.ROOT)).toList(),
            settings.get(TIMEOUT),
            keys,
            KerberosLogin.of(settings)));
  }

  boolean flag(String key) {
    return Boolean.parseBoolean(keys.get(key));
  }

  boolean isWritable(String database) {
    return writable.contains(database) || writable.contains("*");
  }

  private static Map<String, String> read(Path file) {
    var site = new Configuration(false);
    site.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
    try {
      return site.getPropsWithPrefix(FAMILY);
    } catch (RuntimeException e) {
      throw new StartupException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private static URI uri(String text) {
    if (text.matches("thrift://([\\p{Alnum}.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}/?")
        && URI.create(text).getHost() != null) {
      return URI.create(text);
    }
    throw new StartupException(
        "Malformed setting " + FAMILY + "uris: expected thrift://host:9083, not " + text);
  }
}
