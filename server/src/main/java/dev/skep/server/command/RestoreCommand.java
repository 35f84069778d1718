package dev.skep.server.command;

import dev.skep.registry.Catalog;
import dev.skep.registry.CatalogCopy;
import dev.skep.registry.table.Holdings;
import dev.skep.server.backup.Area;
import dev.skep.server.backup.Disk;
import dev.skep.server.backup.HomeFiles;
import dev.skep.server.backup.Manifest;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.HomeLock;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jdbi.v3.core.Handle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * {@code skep restore}. The catalog comes last and at once, so a failed restore can be repeated.
 */
@Command(
    name = "restore",
    description = "Brings a backup into an empty catalog, on SQLite or PostgreSQL.")
public final class RestoreCommand extends StorageCommand {
  @Parameters(paramLabel = "DIR", description = "The backup's folder.")
  private Path backup = Path.of("");

  @Override
  List<String> run(Settings settings, Home given) throws IOException {
    Manifest manifest = Manifest.read(backup);
    List<String> damage = manifest.damage(backup);
    if (!damage.isEmpty()) {
      System.out.println("Nothing was restored, because the backup is damaged.");
      return damage;
    }
    try (HomeLock lock = HomeLock.acquire(given)) {
      Home home = lock.home();
      // Opening migrates, and the backup itself must stay as it is.
      Path draft =
          Files.copy(backup.resolve(Manifest.CATALOG), home.temporary().resolve("restore"));
      try (Catalog source = Catalog.sqlite(draft);
          Catalog target = CatalogSettings.open(settings, home)) {
        target.update(RestoreCommand::requireEmpty);
        placeFiles(manifest, settings, home);
        String external = HomeFiles.uri(home.external()) + "/";
        source.update(
            from -> {
              new Holdings(from).relocate(manifest.external(), external);
              target.update(
                  to -> {
                    requireEmpty(to);
                    CatalogCopy.replace(from, to);
                  });
            });
      }
      Files.delete(draft);
      System.out.printf(
          "Restored the backup of %s into %s.%nUsers have the passwords that they had then; `skep user passwd NAME` sets another.%n",
          manifest.taken(), home.root());
    }
    return List.of();
  }

  private static void requireEmpty(Handle catalog) {
    if (!CatalogCopy.isEmpty(catalog)) {
      throw new StartupException(
          "The catalog already holds users, tables or functions. Restore into a new home or an empty database.");
    }
  }

  private void placeFiles(Manifest manifest, Settings settings, Home home) throws IOException {
    for (Manifest.Entry entry : manifest.files()) {
      Path file = entry.area().ofServer(settings, home).resolve(entry.path());
      if (!Files.exists(file)) {
        Disk.copy(entry.in(backup), file);
      } else if (!Disk.sha256(file).equals(entry.sha256())) {
        throw new StartupException(
            file + " is not the backup's file of that name. Move it away, or use a new home.");
      }
    }
    for (Area area : Area.values()) {
      Disk.forceFolders(area.ofServer(settings, home));
    }
    Disk.force(home.root());
  }
}
