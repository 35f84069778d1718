package dev.skep.server.table;

import dev.skep.storage.Uris;
import java.util.Collection;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Folders, however many, that can be asked quickly how they lie to another. */
final class FolderSet {
  private final NavigableSet<String> folders;

  FolderSet(Collection<String> folders) {
    this.folders = new TreeSet<>(folders);
  }

  Collection<String> all() {
    return folders;
  }

  /** Whether the URI is one of them, or lies in one. */
  boolean covers(String uri) {
    String step = uri;
    while (!folders.contains(step)) {
      if (step.endsWith("/") || step.lastIndexOf('/') <= 0) {
        return false;
      }
      step = Uris.parent(step);
    }
    return true;
  }

  /** Those that lie in a folder, without the folder itself. */
  Collection<String> below(String folder) {
    String prefix = Uris.child(folder, "");
    return folders.subSet(prefix, false, prefix + Character.MAX_VALUE, true);
  }

  boolean overlaps(String folder) {
    return covers(folder) || !below(folder).isEmpty();
  }

  boolean overlaps(Collection<String> others) {
    return others.stream().anyMatch(this::overlaps);
  }
}
