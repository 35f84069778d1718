package dev.skep.server.table;

import com.google.common.util.concurrent.Futures;
import dev.skep.registry.table.Journal;
import dev.skep.registry.table.Leftover;
import dev.skep.storage.FolderStore;
import dev.skep.storage.FolderStore.Entry;
import dev.skep.storage.Stores;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What a commit does to files: all is planned, and journalled, before anything is touched. */
final class FilePlan {
  private static final int SYNCED_AT_ONCE = 16;

  private final Stores stores;

  /** Parents come first. */
  private final Set<String> newFolders = new LinkedHashSet<>();

  private final Set<String> keptFolders = new HashSet<>();
  private final Map<String, String> sourcesByTarget = new LinkedHashMap<>();
  private final Set<Leftover> old = new LinkedHashSet<>();

  FilePlan(Stores stores) {
    this.stores = stores;
  }

  void makeFolder(String uri) throws IOException {
    if (keptFolders.add(uri) && stores.of(uri).find(uri).isEmpty()) {
      makeFolder(Uris.parent(uri));
      newFolders.add(uri);
    }
  }

  void move(String from, String to) throws IOException {
    makeFolder(Uris.parent(to));
    // Undoing the commit removes the target, so it must not be anyone else's file.
    if (stores.of(to).find(to).isPresent() || sourcesByTarget.put(to, from) != null) {
      throw new IOException(to + " already exists");
    }
  }

  /** Moves all that readers would see in a folder, and an export's description. */
  void moveContents(String from, String to) throws IOException {
    makeFolder(to);
    for (Entry entry : stores.of(from).list(from)) {
      if (!entry.isHidden() || entry.name().equals("_metadata")) {
        switch (entry.type()) {
          case FILE -> move(entry.uri(), Uris.child(to, entry.name()));
          case FOLDER -> moveContents(entry.uri(), Uris.child(to, entry.name()));
          case OTHER -> throw new IOException(entry.uri() + " is no plain file");
        }
      }
    }
  }

  /** Removes what a folder holds now, once the commit has succeeded, and tells if there is any. */
  boolean empty(String folder, boolean hiddenToo) throws IOException {
    boolean any = false;
    for (Entry entry : stores.of(folder).list(folder)) {
      if (entry.isHidden() && !hiddenToo) {
        continue;
      }
      any = true;
      if (entry.type() == FolderStore.Type.FOLDER) {
        removeFolder(entry.uri());
      } else {
        old.add(new Leftover(Leftover.Kind.OLD_FILE, entry.uri(), entry.modified()));
      }
    }
    return any;
  }

  /** Leaves alone what another server has placed and may yet commit. */
  void spare(Journal journal) {
    if (!old.isEmpty()) {
      Journal.Pending pending = journal.pending();
      old.removeIf(file -> pending.hides(file.uri(), file.modified()));
    }
  }

  void removeFile(String uri) throws IOException {
    stores
        .of(uri)
        .find(uri)
        .ifPresent(file -> old.add(new Leftover(Leftover.Kind.OLD_FILE, uri, file.modified())));
  }

  void removeFolder(String folder) throws IOException {
    empty(folder, true);
    old.add(new Leftover(Leftover.Kind.EMPTY_FOLDER, folder, 0));
  }

  /** What to remove if the commit fails. */
  List<Leftover> added() {
    List<Leftover> added = new ArrayList<>();
    sourcesByTarget.keySet().forEach(file -> added.add(new Leftover(Leftover.Kind.NEW, file, 0)));
    List.copyOf(newFolders)
        .reversed()
        .forEach(folder -> added.add(new Leftover(Leftover.Kind.EMPTY_FOLDER, folder, 0)));
    return added;
  }

  /** What to remove if it succeeds. */
  List<Leftover> replaced() {
    return old.stream().filter(leftover -> !keptFolders.contains(leftover.uri())).toList();
  }

  /** Puts the new files in place, durably. */
  void place() throws IOException {
    Set<String> changedFolders = new HashSet<>();
    for (String folder : newFolders) {
      stores.of(folder).makeFolder(folder);
      changedFolders.add(Uris.parent(folder));
    }
    for (var move : sourcesByTarget.entrySet()) {
      FolderStore store = stores.of(move.getKey());
      store.move(move.getValue(), move.getKey());
      changedFolders.add(Uris.parent(move.getKey()));
    }
    sync(sourcesByTarget.keySet());
    sync(changedFolders);
  }

  /** A disk finishes many of these at once in little more time than one. */
  private void sync(Collection<String> uris) throws IOException {
    if (uris.size() < SYNCED_AT_ONCE) {
      for (String uri : uris) {
        stores.of(uri).sync(uri);
      }
      return;
    }
    try (ExecutorService threads = Executors.newFixedThreadPool(SYNCED_AT_ONCE)) {
      List<Future<Boolean>> all =
          uris.stream()
              .map(
                  uri ->
                      threads.submit(
                          () -> {
                            stores.of(uri).sync(uri);
                            return true;
                          }))
              .toList();
      for (Future<Boolean> each : all) {
        Futures.getChecked(each, IOException.class);
      }
    }
  }
}
