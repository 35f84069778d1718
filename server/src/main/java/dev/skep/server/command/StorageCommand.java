package dev.skep.server.command;

import dev.skep.model.SkepException;
import dev.skep.registry.Catalog;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jdbi.v3.core.JdbiException;
import picocli.CommandLine.Mixin;

/** What {@code backup}, {@code restore} and {@code check} share. */
abstract class StorageCommand implements Callable<Integer> {
  @Mixin private HomeOptions options = new HomeOptions();

  /** Gives a line for each damaged file that it met. */
  abstract List<String> run(Settings settings, Home home) throws IOException;

  @Override
  public final Integer call() {

    try {
      List<String> damage = run(options.settings(Map.of()), options.home());
      damage.forEach(line -> System.err.println("skep: " + line));
      return damage.isEmpty() ? 0 : 1;
    } catch (SkepException e) {
      throw new StartupException(e.detail(), e);
    } catch (IOException | UncheckedIOException | JdbiException e) {
      throw new StartupException(e.toString(), e);
    }
  }

  /** Opening would create one, and a mistyped home would pass for an empty server. */
  static Catalog existingCatalog(Settings settings, Home home) {
    boolean sqlite = settings.get(CatalogSettings.URL).isEmpty();
    if (!Files.exists(sqlite ? home.catalog() : home.logs())) {
      throw new StartupException(home.root() + " is not the home of a server with these settings");
    }
    return CatalogSettings.open(settings, home);
  }
}
