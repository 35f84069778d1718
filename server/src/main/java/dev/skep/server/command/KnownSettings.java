package dev.skep.server.command;

import dev.skep.server.auth.AuthSettings;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Logging;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.SettingsLoader;
import dev.skep.server.function.FunctionSettings;
import dev.skep.server.hive2.Hive2Settings;
import dev.skep.server.iceberg.RestSettings;
import dev.skep.server.metastore.MetastoreSettings;
import dev.skep.server.resource.ResourceSettings;
import dev.skep.server.session.SparkSettings;
import dev.skep.server.worker.WorkerSettings;
import java.util.List;

/** The classes that declare settings, and the families of free keys. */
public final class KnownSettings {
  private static final Class<?>[] AREAS = {
    ServerSettings.class, //
    WorkerSettings.class,
    SparkSettings.class,
    AuthSettings.class,
    Hive2Settings.class,
    Logging.class,
    CatalogSettings.class,
    ResourceSettings.class,
    FunctionSettings.class,
    MetastoreSettings.class,
    RestSettings.class,
  };

  private static final String[] FAMILIES = {
    ServerSettings.SESSION_DEFAULTS, //
    ResourceSettings.HADOOP,
    SparkSettings.FAMILY,
    MetastoreSettings.FAMILY,
    RestSettings.FAMILY,
  };

  private KnownSettings() {}

  public static SettingsLoader loader() {
    return new SettingsLoader(List.of(AREAS), List.of(FAMILIES));
  }
}
