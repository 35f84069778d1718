package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.table.Journal;
import dev.skep.registry.table.Leftover;
import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import dev.skep.storage.Stores;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes what the journal lists, which undoes or finishes a write, and tries again if it cannot.
 */
final class Sweeper {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  private final Journal journal;
  private final Stores stores;

  /** The entries that could not be cleared, each with the folders that it leaves half written. */
  private final Map<String, Collection<String>> stuck = new ConcurrentHashMap<>();

  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  Sweeper(Journal journal, Stores stores) {
    this.journal = journal;
    this.stores = stores;
  }

  /** Clears what the last run of this server left. A remote store must not hold up the start. */
  void recover() {
    journal
        .entries()
        .forEach(
            (entry, leftovers) -> {
              List<String> visible =
                  leftovers.stream()
                      .map(Leftover::uri)
                      .filter(uri -> !uri.contains("/" + Stages.PREFIX))
                      .toList();
              if (leftovers.stream().map(Leftover::uri).allMatch(LocalStore::holds)) {
                clear(entry, visible);
              } else {
                stuck.put(entry, visible);
              }
            });
  }

  /** Whether the entry could be cleared. Until it is, no table in these folders is served. */
  boolean clear(String entry, Collection<String> folders) {
    try {
      // Read back, because only the catalog knows whether a commit that failed went through.
      Set<String> parents = new LinkedHashSet<>();
      for (Leftover leftover : journal.get(entry)) {
        if (remove(leftover)) {
          parents.add(Uris.parent(leftover.uri()));
        }
      }
      for (String parent : parents) {
        if (LocalStore.holds(parent) && stores.of(parent).find(parent).isPresent()) {
          stores.of(parent).sync(parent);
        }
      }
      journal.put(entry, List.of());
      stuck.remove(entry);
      logged.remove(entry);
      return true;
    } catch (IOException | RuntimeException e) {
      stuck.put(entry, folders);
      if (logged.add(entry)) {
        LOG.warn("Could not clean up after a write, and will try again", e);
      }
      return false;
    }
  }

  void retry() {
    stuck.forEach(this::clear);
  }

  /**
   * Refuses to go on while any of these folders holds both the old and the new files of a write.
   */
  void requireClean(Collection<String> folders) {
    stuck.forEach(
        (entry, affected) -> {
          if (Uris.overlap(affected, folders) && !clear(entry, affected)) {
            throw new SkepException(
                ErrorCode.INVALID_OPERATION,
                "An earlier write left files in "
                    + affected.iterator().next()
                    + " that the server cannot remove, so the rows there would be wrong. The server's log names the cause.");
          }
        });
  }

  private boolean remove(Leftover leftover) throws IOException {
    FolderStore store = stores.of(leftover.uri());
    var found = store.find(leftover.uri());
    if (found.isEmpty()) {
      return false;
    }
    switch (leftover.kind()) {
      case NEW -> store.delete(leftover.uri());
      case EMPTY_FOLDER -> store.deleteIfEmpty(leftover.uri());
      case OLD_FILE -> {
        if (found.get().type() != FolderStore.Type.FOLDER
            && leftover.isStill(found.get().modified())) {
          store.delete(leftover.uri());
        }
      }
    }
    return true;
  }
}
