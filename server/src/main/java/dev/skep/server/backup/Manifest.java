package dev.skep.server.backup;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.server.config.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a backup holds. It is written last, so a folder without one is no backup.
 *
 * @param external the URI of the home's folder of external tables, with a closing slash
 */
public record Manifest(
    int format, String taken, String external, String catalogSha256, List<Entry> files) {
  static final int FORMAT = 1;
  public static final String CATALOG = "catalog.db";

  private static final String NAME = "backup.json";
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  /** A file, by its path within its area. */
  public record Entry(Area area, String path, String sha256) {
    public Entry {
      if (path.startsWith("/") || List.of(path.split("/")).contains("..")) {
        throw new IllegalArgumentException(path + " leads out of the backup");
      }
    }

    public Path in(Path backup) {
      return area.ofBackup(backup).resolve(path);
    }
  }

  public static Manifest read(Path backup) throws IOException {
    Path file = backup.resolve(NAME);
    if (!Files.isRegularFile(file)) {
      throw new StartupException(backup + " is no finished backup: it has no " + NAME);
    }
    try {
      JsonNode tree = JSON.readTree(file.toFile());
      if (tree.path("format").asInt() > FORMAT) {
        throw new StartupException(backup + " was written by a newer release. Upgrade Skep.");
      }
      if (!tree.isObject()) {
        throw new StartupException(file + " is damaged: it is no JSON object");
      }
      return JSON.treeToValue(tree, Manifest.class);
    } catch (JacksonException e) {
      throw new StartupException(file + " is damaged: " + e.getOriginalMessage(), e);
    }
  }

  void write(Path backup) throws IOException {
    Disk.forceFolders(backup);
    JSON.writerWithDefaultPrettyPrinter().writeValue(backup.resolve(NAME).toFile(), this);
    Disk.force(backup.resolve(NAME));
    Disk.force(backup);
  }

  /** A line for each file that is not as it was written. */
  public List<String> damage(Path backup) throws IOException {
    List<String> damage = new ArrayList<>();
    check(backup.resolve(CATALOG), catalogSha256, damage);
    for (Entry entry : files) {
      check(entry.in(backup), entry.sha256(), damage);
    }
    return damage;
  }

  private static void check(Path file, String sha256, List<String> damage) throws IOException {
    if (!Files.isRegularFile(file)) {
      damage.add(file + " is missing");
    } else if (!Disk.sha256(file).equals(sha256)) {
      damage.add(file + " has changed since the backup");
    }
  }
}
