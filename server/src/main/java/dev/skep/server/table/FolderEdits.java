package dev.skep.server.table;

import com.google.common.collect.Sets;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.registry.table.Tables;
import dev.skep.server.resource.FileAccess;
import dev.skep.server.session.Invocation;
import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import dev.skep.storage.PathPolicy.Use;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a commit is to do to folders. Nothing in them is looked at before the commit has them to
 * itself. The worker is not trusted: each path is checked again.
 */
public final class FolderEdits {
  private record Transfer(String from, String to) {}

  private final TableStorage storage;
  private final Stages stages;
  private final Invocation invocation;
  private final List<String> used = new ArrayList<>();
  private final List<Transfer> moves = new ArrayList<>();
  private final Set<String> emptied = new LinkedHashSet<>();
  private final Set<String> deleted = new LinkedHashSet<>();
  private final Set<String> removed = new LinkedHashSet<>();
  private final Set<FolderOwners.Owner> leaving = new HashSet<>();

  FolderEdits(TableStorage storage, Stages stages, Invocation invocation) {
    this.invocation = invocation;
    this.storage = storage;
    this.stages = stages;
  }

  /** Refuses a location that a catalog may not record. */
  public void check(@Nullable String location) {
    if (location != null && !storage.locations().check(location, false).equals(location)) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, location + " is not an absolute, plain URI");
    }
  }

  /** Checks a location, and makes its folder if it is missing. */
  public void use(@Nullable String location) {
    check(location);
    if (location != null) {
      used.add(location);
    }
  }

  /** Moves the files of a staged folder into a folder. */
  public void add(String staged, String folder) throws IOException {
    var move =
        new Transfer(
            stages.folder(staged), storage.locations().files().policy().check(folder, Use.WRITE));
    if (LocalStore.holds(move.from()) != LocalStore.holds(move.to())) {
      throw new IOException(move.from() + " is on another file system than " + move.to());
    }
    moves.add(move);
  }

  /** Checks that a URI is that of a plain file in one of the statement's stages. */
  public FolderStore.Entry stagedFile(String named) throws IOException {
    String uri = Uris.child(stages.folder(Uris.parent(named)), Uris.name(named));
    return storage
        .stores()
        .of(uri)
        .find(uri)
        .filter(found -> found.type() == FolderStore.Type.FILE)
        .orElseThrow(() -> new IOException(uri + " is no plain file"));
  }

  /** Removes the files that readers saw in a folder before this commit. */
  public void empty(String folder) {
    emptied.add(storage.locations().check(folder, true));
  }

  /** Removes one file that the statement has read, by the location in its split. */
  public void delete(String file) {
    String uri = file.startsWith("/") ? LocalStore.uri(Path.of(file)) : file;
    storage.locations().check(Uris.parent(uri), true);
    deleted.add(uri);
  }

  /**
   * Removes a folder with all that it holds, unless another table or partition reads it.
   *
   * @param partition of the table that gives the folder up; null for all of them
   */
  public void remove(String folder, TableSnapshot table, @Nullable List<String> partition) {
    removed.add(folder);
    leaving.add(new FolderOwners.Owner(table.id(), partition));
  }

  boolean exists(String folder) throws IOException {
    return storage.stores().of(folder).find(folder).isPresent();
  }

  /** The folders and single files whose rows go. */
  FolderSet emptied() {
    return new FolderSet(Sets.union(emptied, deleted));
  }

  /** All in which files come or go. */
  FolderSet touched() {
    List<String> all = new ArrayList<>(emptied);
    all.addAll(removed);
    deleted.forEach(file -> all.add(Uris.parent(file)));
    moves.forEach(move -> all.add(move.to()));
    return new FolderSet(all);
  }

  /**
   * @param databases those that the statement names
   */
  void plan(FilePlan files, Collection<String> databases, Consumer<String> warn)
      throws IOException {
    var owners = new FolderOwners(storage, leaving, attachedClaims(databases));
    for (String folder : removed) {
      Optional<String> reason = whyKept(folder, owners);
      if (reason.isPresent()) {
        warn.accept("The files in " + folder + " were kept" + reason.get());
      } else {
        files.removeFolder(folder);
      }
    }
    for (String folder : emptied) {
      if (files.empty(folder, false)) {
        owners.requireNoneInside(folder, emptied);
      }
    }
    for (String file : deleted) {
      files.removeFile(file);
    }
    for (String folder : used) {
      make(folder, files);
    }
    for (Transfer move : moves) {
      files.moveContents(move.from(), move.to());
    }
  }

  /** A folder that the server may not write, or not even see, can be used if it is there. */
  private void make(String folder, FilePlan plan) throws IOException {
    FileAccess files = storage.locations().files();
    if (files.policy().allows(folder, Use.WRITE) && !files.hasOwnKeys(invocation)) {
      plan.makeFolder(folder);
    } else if (files.of(invocation).of(folder).find(folder).isEmpty()) {
      plan.makeFolder(storage.locations().checkWritable(invocation, folder));
    }
  }

  /** Other catalogs are asked only where one of their tables could be harmed. */
  private List<Tables.Claim> attachedClaims(Collection<String> databases) throws IOException {
    if (storage.catalogs().attached().isEmpty()) {
      return List.of();
    }
    boolean needed = !removed.isEmpty();
    for (String folder : emptied) {
      needed =
          needed
              || storage.stores().of(folder).list(folder).stream()
                  .anyMatch(entry -> entry.type() != FolderStore.Type.FILE && !entry.isHidden());
    }
    // A table's claim to its whole folder does not keep a partition that it drops.
    return !needed
        ? List.of()
        : storage.catalogs().claims(databases).stream()
            .filter(
                claim -> leaving.stream().noneMatch(owner -> owner.table().equals(claim.tableId())))
            .toList();
  }

  private Optional<String> whyKept(String folder, FolderOwners owners) {
    try {
      storage.locations().check(folder, true);
    } catch (SkepException e) {
      return Optional.of(": " + e.detail());
    }
    return owners.isRead(folder)
        ? Optional.of(", because another table reads them.")
        : Optional.empty();
  }
}
