package dev.skep.server.table;

import com.google.common.base.Throwables;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.table.Journal;
import dev.skep.server.session.Invocation;
import dev.skep.storage.FolderStore.Entry;
import dev.skep.storage.Stores;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The files that one statement finds in folders. Each folder is listed once, and never shows half
 * of a write by any server on this catalog: the journal says which files do not count.
 */
public final class Listings {
  private static final int ATTEMPTS = 20;

  private final TableStorage storage;
  private final Invocation invocation;
  private final Stores stores;
  private final Map<String, List<Entry>> byFolder = new HashMap<>();

  Listings(TableStorage storage, Invocation invocation) {
    this.storage = storage;
    this.invocation = invocation;
    this.stores = storage.locations().files().of(invocation);
  }

  /** Lists these as of one moment, quicker than each by itself, and tells whether any was new. */
  public boolean prefetch(Collection<String> folders) {
    List<String> unknown =
        folders.stream().filter(folder -> !byFolder.containsKey(folder)).toList();
    byFolder.putAll(settled(unknown));
    return !unknown.isEmpty();
  }

  /** As {@link Stores#dataFiles} gives them. */
  public List<Entry> files(String folder) {
    prefetch(List.of(folder));
    return Objects.requireNonNull(byFolder.get(folder));
  }

  /**
   * New rows that were computed from a folder must not replace files that came after the listing.
   */
  void requireUnchanged(FolderSet emptied) {
    settled(byFolder.keySet().stream().filter(emptied::overlaps).toList())
        .forEach(
            (folder, now) -> {
              if (!within(now, emptied).equals(within(files(folder), emptied))) {
                throw conflict(folder);
              }
            });
  }

  /** The files as the statement may use them. */
  public Stores stores() {
    return stores;
  }

  /** Checks a folder that the worker is to list itself, and gives it as a split names it. */
  public String readable(String folder) {
    String uri = storage.locations().check(folder, false);
    return Uris.localPath(uri) instanceof Path local ? local.toString() : uri;
  }

  private static List<Entry> within(List<Entry> files, FolderSet folders) {
    return files.stream().filter(file -> folders.covers(file.uri())).toList();
  }

  private Map<String, List<Entry>> settled(List<String> folders) {
    Map<String, List<Entry>> found = new HashMap<>();
    if (folders.isEmpty()) {
      return found;
    }
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Journal.Pending before = storage.journal().pending();
      for (String folder : folders) {
        found.put(
            folder,
            list(folder).stream()
                .filter(file -> !before.hides(file.uri(), file.modified()))
                .toList());
      }
      Journal.Pending after = storage.journal().pending();
      if (after.revision() == before.revision()
          || isUndisturbed(new FolderSet(folders), before, after)) {
        return found;
      }
    }
    throw conflict(folders.getFirst());
  }

  private boolean isUndisturbed(FolderSet folders, Journal.Pending before, Journal.Pending after) {
    return before.differences(after).stream()
            .noneMatch(uri -> !uri.contains("/" + Stages.PREFIX) && folders.covers(uri))
        && !folders.overlaps(storage.tables().foldersWrittenAfter(before.revision()));
  }

  static SkepException conflict(String folder) {
    return new SkepException(
        ErrorCode.CONFLICT,
        "The folder %s was written by another statement while this one ran. Nothing was changed; run it again."
            .formatted(folder));
  }

  private List<Entry> list(String folder) {
    try {
      return stores.dataFiles(folder, invocation::checkCancelled);
    } catch (NoSuchFileException e) {
      throw new SkepException(
          ErrorCode.CONFLICT, "A file under " + folder + " is gone: " + e.getMessage(), e);
    } catch (IOException e) {
      String reason =
          e instanceof AccessDeniedException
              ? "permission denied"
              : Throwables.getRootCause(e).getMessage();
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot list " + folder + ": " + reason, e);
    }
  }
}
