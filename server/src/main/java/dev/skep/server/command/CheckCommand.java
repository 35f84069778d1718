package dev.skep.server.command;

import dev.skep.registry.Catalog;
import dev.skep.registry.table.Holdings;
import dev.skep.server.backup.Manifest;
import dev.skep.server.backup.StoredFile;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code skep check}. */
@Command(
    name = "check",
    description = "Verifies every stored file against its hash, also while the server runs.")
public final class CheckCommand extends StorageCommand {
  @Option(names = "--backup", paramLabel = "DIR", description = "Checks this backup instead.")
  private @Nullable Path backup;

  @Override
  List<String> run(Settings settings, Home home) throws IOException {
    if (backup != null) {
      Manifest manifest = Manifest.read(backup);
      return reported(manifest.files().size(), manifest.damage(backup));
    }
    try (Catalog catalog = existingCatalog(settings, home)) {
      List<String> damage = new ArrayList<>(catalog.damage());
      List<StoredFile> files = listed(catalog);
      Map<StoredFile, String> suspects = new LinkedHashMap<>();
      for (StoredFile file : files) {
        Path folder = file.area().ofServer(settings, home);
        try {
          file.damage(folder).ifPresent(found -> suspects.put(file, file.complaint(folder, found)));
        } catch (NoSuchFileException e) {
          suspects.put(file, file.complaint(folder, "is missing"));
        } catch (IOException e) {
          suspects.put(file, file.complaint(folder, "cannot be read: " + e));
        }
      }
      // A running server may have dropped some meanwhile.
      suspects.keySet().retainAll(new HashSet<>(listed(catalog)));
      damage.addAll(suspects.values());
      for (String table : catalog.read(handle -> new Holdings(handle).remoteTables())) {
        System.out.println("Not checked, because they are on HDFS or S3: the files of " + table);
      }
      return reported(files.size(), damage);
    }
  }

  private static List<StoredFile> listed(Catalog catalog) {
    return catalog.read(handle -> StoredFile.listedIn(new Holdings(handle)));
  }

  private static List<String> reported(int files, List<String> damage) {
    System.out.printf("Checked the catalog and %d files: %d damaged%n", files, damage.size());
    return damage;
  }
}
