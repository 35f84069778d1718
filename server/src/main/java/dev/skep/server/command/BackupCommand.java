package dev.skep.server.command;

import dev.skep.registry.Catalog;
import dev.skep.server.backup.Backup;
import dev.skep.server.backup.Disk;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code skep backup}. */
@Command(
    name = "backup",
    description = "Copies the catalog, functions' files and tables, also while the server runs.")
public final class BackupCommand extends StorageCommand {
  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description = "A folder to create (default: backups/TIME in the home).")
  private @Nullable Path named;

  @Override
  List<String> run(Settings settings, Home given) throws IOException {
    try (Catalog catalog = existingCatalog(settings, given)) {
      Home home = given.created();
      Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
      Path target =
          create(named == null ? home.backups().resolve(now.toString().replace(":", "")) : named);
      Backup.Outcome outcome;
      try {
        if (target.startsWith(home.root()) && !target.startsWith(home.backups())) {
          throw new StartupException("Within the home, a backup belongs in " + home.backups());
        }
        outcome = new Backup(catalog, settings, home, target).write(now);
        Disk.makePrivate(target);
      } catch (IOException | RuntimeException e) {
        Folders.delete(target);
        throw e;
      }
      System.out.printf("Wrote the catalog and %d files to %s%n", outcome.files(), target);
      for (String table : outcome.elsewhere()) {
        System.out.println("Not copied, because they are outside the home: the files of " + table);
      }
      return outcome.damage();
    }
  }

  /** For its owner alone, since it holds all data and the hashes of passwords. */
  private static Path create(Path folder) throws IOException {
    if (Files.exists(folder)) {
      throw new StartupException(folder + " exists already; name a new folder");
    }
    var mode = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    Files.createDirectories(folder.toAbsolutePath().getParent(), mode);
    return Files.createDirectory(folder, mode).toRealPath();
  }
}
