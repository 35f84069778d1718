package dev.skep.server.backup;

import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import java.nio.file.Path;
import java.util.Locale;

/** The folders whose files a backup holds. A manifest records these names. */
public enum Area {
  STORE,
  WAREHOUSE,
  EXTERNAL,
  FUNCTIONS;

  public Path ofServer(Settings settings, Home home) {
    return switch (this) {
      case STORE -> CatalogSettings.store(settings, home);
      case WAREHOUSE -> CatalogSettings.warehouse(settings, home);
      case EXTERNAL -> home.external();
      case FUNCTIONS -> home.functions();
    };
  }

  Path ofBackup(Path backup) {
    return backup.resolve(name().toLowerCase(Locale.ROOT));
  }
}
