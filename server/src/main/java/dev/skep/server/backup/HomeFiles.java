package dev.skep.server.backup;

import dev.skep.registry.table.Leftover;
import dev.skep.server.config.Home;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lists the files of a home that the catalog does not list: external tables' and added jars. */
public final class HomeFiles {
  private final Home home;
  private final Set<Leftover> leftovers;
  private final List<StoredFile> found = new ArrayList<>();

  private HomeFiles(Home home, List<Leftover> leftovers) {
    this.home = home;
    this.leftovers = new HashSet<>(leftovers);
  }

  /**
   * As they would be after a crash and a start: without what the journal lists. No write may begin
   * or commit meanwhile.
   */
  static List<StoredFile> list(Home home, List<Leftover> leftovers) throws IOException {
    HomeFiles files = new HomeFiles(home, leftovers);
    files.add(Area.EXTERNAL, home.external(), home.external());
    files.add(Area.FUNCTIONS, home.functions(), home.functions());
    return files.found;
  }

  /** As the catalog spells a local path. */
  public static String uri(Path path) {
    return "file:" + path;
  }

  /** Whether the name still stands for the file that was listed. */
  static boolean isUnchanged(StoredFile listed, Path file) throws IOException {
    BasicFileAttributes now = attributes(listed.area(), file);
    return now.size() == listed.size()
        && now.lastModifiedTime().toString().equals(listed.modified());
  }

  private void add(Area area, Path root, Path folder) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        try {
          visit(area, root, entry);
        } catch (NoSuchFileException e) {
          // A leftover that its server has just removed.
        }
      }
    } catch (NoSuchFileException e) {
      // The same, or an area that was never used.
    }
  }

  private void visit(Area area, Path root, Path entry) throws IOException {
    BasicFileAttributes attributes = attributes(area, entry);
    long modified = attributes.lastModifiedTime().toMillis();
    if (leftovers.contains(new Leftover(Leftover.Kind.NEW, uri(entry), 0))
        || leftovers.contains(new Leftover(Leftover.Kind.OLD_FILE, uri(entry), modified))) {
      return;
    }
    if (attributes.isDirectory()) {
      add(area, root, entry);
    } else if (attributes.isRegularFile()) {
      found.add(
          new StoredFile(
              area,
              root.relativize(entry).toString(),
              "the home " + home.root(),
              attributes.size(),
              attributes.lastModifiedTime().toString()));
    }
  }

  /** User code can make links among external tables, to files that it may not read. */
  private static BasicFileAttributes attributes(Area area, Path file) throws IOException {
    return area == Area.EXTERNAL
        ? Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
        : Files.readAttributes(file, BasicFileAttributes.class);
  }
}
