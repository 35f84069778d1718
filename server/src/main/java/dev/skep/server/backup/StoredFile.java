package dev.skep.server.backup;

import dev.skep.registry.table.Holdings;
import dev.skep.storage.WarehouseChecksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A file that a server holds. Two that are equal have the same content.
 *
 * @param path relative to its area
 * @param owner what needs it, for messages
 * @param modified its time, in an area where a name can be used again; otherwise empty
 */
public record StoredFile(Area area, String path, String owner, long size, String modified) {
  /** Those of the store and the warehouse. */
  public static List<StoredFile> listedIn(Holdings holdings) {
    List<StoredFile> files = new ArrayList<>();
    for (Holdings.Held held : holdings.functionFiles()) {
      files.add(new StoredFile(Area.STORE, held.path(), "function " + held.owner(), -1, ""));
    }
    for (Holdings.Held held : holdings.tableFiles()) {
      files.add(
          new StoredFile(Area.WAREHOUSE, held.path(), "table " + held.owner(), held.size(), ""));
    }
    return files;
  }

  /** What is wrong with this file, or a copy of it, under the folder of its area. */
  public Optional<String> damage(Path folder) throws IOException {
    Path file = folder.resolve(path);
    if (!Files.isRegularFile(file)) {
      return Optional.of("is missing");
    }
    boolean intact =
        switch (area) {
          case STORE -> file.endsWith(Disk.sha256(file));
          case WAREHOUSE -> {
            Optional<String> recorded = WarehouseChecksum.recorded(file.toString());
            yield Files.size(file) == size
                && (recorded.isEmpty() || recorded.get().equals(WarehouseChecksum.of(file)));
          }
          case EXTERNAL, FUNCTIONS -> true;
        };
    return intact ? Optional.empty() : Optional.of("has changed since it was stored");
  }

  public String complaint(Path folder, String damage) {
    return "%s, a file of %s, %s".formatted(folder.resolve(path), owner, damage);
  }
}
