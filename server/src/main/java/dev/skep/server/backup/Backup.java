package dev.skep.server.backup;

import dev.skep.registry.Catalog;
import dev.skep.registry.CatalogCopy;
import dev.skep.registry.table.Holdings;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Copies a server as of one moment, while it runs. If a file of that moment goes before it is
 * copied, the backup moves on to a later moment, and copies only what is new.
 */
public final class Backup {
  private static final int MOST_ROUNDS = 100;

  /**
   * What was written.
   *
   * @param damage a line for each file that the server had lost or that had changed
   * @param elsewhere the tables whose files are outside the home, and so were not copied
   */
  public record Outcome(int files, List<String> damage, List<String> elsewhere) {}

  private final Catalog catalog;
  private final Settings settings;
  private final Home home;
  private final Path target;
  private final Map<StoredFile, String> hashes = new HashMap<>();
  private List<String> elsewhere = List.of();

  public Backup(Catalog catalog, Settings settings, Home home, Path target) {
    this.catalog = catalog;
    this.settings = settings;
    this.home = home;
    this.target = target;
  }

  public Outcome write(Instant now) throws IOException {
    Set<StoredFile> gone = Set.of();
    for (int round = 0; round < MOST_ROUNDS; round++) {
      List<StoredFile> wanted = catalog.freeze(this::homeFiles, this::copyCatalog);
      Set<StoredFile> goneBefore = gone;
      gone = copyOnly(wanted);
      // A file that is still wanted after it has gone was not replaced, but lost.
      if (goneBefore.containsAll(gone)) {
        return finish(wanted, now);
      }
    }
    throw new StartupException(
        "Files are replaced faster than they can be copied, such as "
            + gone.iterator().next().path());
  }

  private List<StoredFile> homeFiles(Handle frozen) {
    try {
      return HomeFiles.list(home, new Holdings(frozen).leftovers());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives all files that go with the copy. */
  private List<StoredFile> copyCatalog(Handle snapshot, List<StoredFile> homeFiles) {
    try (Catalog copy = Catalog.sqlite(target.resolve(Manifest.CATALOG))) {
      copy.update(
          handle -> {
            CatalogCopy.replace(snapshot, handle);
            CatalogCopy.forgetServers(handle);
          });
    }
    Holdings holdings = new Holdings(snapshot);
    elsewhere =
        Stream.concat(
                holdings.folders().stream()
                    .filter(folder -> !folder.uri().startsWith(external()))
                    .map(Holdings.Folder::table),
                holdings.remoteTables().stream())
            .distinct()
            .toList();
    List<StoredFile> files = new ArrayList<>(homeFiles);
    files.addAll(StoredFile.listedIn(holdings));
    return files;
  }

  /** Makes the backup hold these files and no others. Gives those that had gone. */
  private Set<StoredFile> copyOnly(List<StoredFile> wanted) throws IOException {
    Set<StoredFile> obsolete = new HashSet<>(hashes.keySet());
    wanted.forEach(obsolete::remove);
    for (StoredFile file : obsolete) {
      hashes.remove(file);
      Files.delete(copyOf(file));
    }
    Set<StoredFile> gone = new HashSet<>();
    for (StoredFile file : wanted) {
      if (!hashes.containsKey(file) && !copy(file)) {
        Files.deleteIfExists(copyOf(file));
        gone.add(file);
      }
    }
    return gone;
  }

  private boolean copy(StoredFile file) throws IOException {
    Path source = file.area().ofServer(settings, home).resolve(file.path());
    try {
      Disk.copy(source, copyOf(file));
      if (!file.modified().isEmpty() && !HomeFiles.isUnchanged(file, source)) {
        return false;
      }
    } catch (NoSuchFileException e) {
      return false;
    }
    hashes.put(file, Disk.sha256(copyOf(file)));
    return true;
  }

  private Outcome finish(List<StoredFile> files, Instant now) throws IOException {
    List<Manifest.Entry> entries = new ArrayList<>();
    List<String> damage = new ArrayList<>();
    for (StoredFile file : files) {
      if (hashes.get(file) instanceof String sha256) {
        entries.add(new Manifest.Entry(file.area(), file.path(), sha256));
      }
      Path folder = file.area().ofServer(settings, home);
      file.damage(file.area().ofBackup(target))
          .ifPresent(found -> damage.add(file.complaint(folder, found)));
    }
    String catalogHash = Disk.sha256(target.resolve(Manifest.CATALOG));
    new Manifest(Manifest.FORMAT, now.toString(), external(), catalogHash, entries).write(target);
    return new Outcome(entries.size(), damage, elsewhere);
  }

  private Path copyOf(StoredFile file) {
    return file.area().ofBackup(target).resolve(file.path());
  }

  private String external() {
    return HomeFiles.uri(home.external()) + "/";
  }
}
