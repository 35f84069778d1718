package dev.skep.server.iceberg;

import dev.skep.server.config.Setting;
import dev.skep.server.config.Settings;
import dev.skep.server.resource.FileAccess;
import dev.skep.server.table.AttachedCatalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How to reach an Iceberg REST catalog. */
public final class RestSettings {
  /** Keys that begin so go to Iceberg's client, without this prefix. */
  public static final String FAMILY = "iceberg.rest.client.";

  static final Setting<Optional<String>> URI = Setting.optionalText("iceberg.rest.uri");
  static final Setting<List<String>> WRITABLE = Setting.list("iceberg.rest.writable", "");

  private RestSettings() {}

  /** The catalog that the settings name, if any. It is not called before a statement needs it. */
  public static Optional<AttachedCatalog> catalog(
      Settings settings, IcebergTables tables, FileAccess files) {
    return settings
        .get(URI)
        .map(
            uri -> {
              Map<String, String> properties =
                  new HashMap<>(
                      Map.of(
                          "rest-metrics-reporting-enabled",
                          "false",
                          "rest.client.connection-timeout-ms",
                          "5000",
                          "rest.client.socket-timeout-ms",
                          "60000",
                          "rest.client.max-retries",
                          "1"));
              properties.putAll(settings.family(FAMILY));
              properties.put("uri", uri);
              return new RestCatalog(
                  properties, settings.get(WRITABLE), tables, files.stores().under(files.policy()));
            });
  }
}
