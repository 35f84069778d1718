package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.registry.table.Author;
import dev.skep.registry.table.Leftover;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.TableCommit;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One statement's changes, made all or none. New files are journalled and placed, then one catalog
 * transaction decides, and then whichever files lost are removed. The worker is not trusted: each
 * path is checked again.
 */
final class Commit {
  private final TableStorage storage;
  private final Invocation invocation;
  private final Stages stages;
  private final Collection<StoredTable> seen;
  private final FilePlan files;
  private final List<FolderStore.Entry> sources = new ArrayList<>();
  private final String entry = UUID.randomUUID().toString();

  /**
   * @param seen the tables that the statement looked up, as it first saw them
   */
  Commit(TableStorage storage, Invocation invocation, Stages stages, Collection<StoredTable> seen) {
    this.storage = storage;
    this.invocation = invocation;
    this.stages = stages;
    this.seen = seen;
    this.files = new FilePlan(storage.stores());
  }

  void run(List<Change> requested, FolderGate.Pass pass) throws IOException {
    DroppedFolders doomed = new DroppedFolders(storage, invocation, requested);
    List<String> folders = new ArrayList<>(doomed.dropped());
    folders.addAll(doomed.truncated());
    for (Change change : requested) {
      if (change instanceof Change.PublishFolder publish) {
        folders.add(storage.locations().check(publish.target(), publish.overwrite()));
      }
    }
    try {
      pass.write(folders);
      storage.sweeper().requireClean(folders);
      List<Change> changes = plan(requested, doomed);
      List<StoredTable> relied = new ArrayList<>(doomed.owners());
      // Files for a folder were written in the format that its table had then.
      seen.stream().filter(stored -> isWritten(stored.table(), folders)).forEach(relied::add);
      apply(changes, relied, folders);
    } finally {
      pass.leave();
    }
    finish(requested);
  }

  private static boolean isWritten(Table table, List<String> folders) {
    String location = table.location();
    return location != null && folders.stream().anyMatch(folder -> Uris.isWithin(folder, location));
  }

  private List<Change> plan(List<Change> requested, DroppedFolders doomed) throws IOException {
    for (String folder : doomed.dropped()) {
      files.removeFolder(folder);
    }
    for (String folder : doomed.truncated()) {
      files.empty(folder, false);
    }
    List<Change> changes = new ArrayList<>();
    for (Change change : requested) {
      changes.add(plan(change));
    }
    return changes;
  }

  /** Checks a change and plans its files, and gives it as the catalog is to record it. */
  private Change plan(Change change) throws IOException {
    switch (change) {
      case Change.WriteFiles write -> {
        return adopt(write);
      }
      case Change.CreateDatabase(Database database, boolean ifNotExists) -> {
        check(database.location());
        return new Change.CreateDatabase(storage.locations().fresh(database), ifNotExists);
      }
      case Change.AlterDatabase alter -> check(alter.database().location());
      case Change.CreateTable create -> useFolder(create.table().location());
      case Change.AlterTable alter -> check(alter.altered().location());
      case Change.AddPartition add -> useFolder(add.partition().location());
      case Change.AlterPartition alter -> useFolder(alter.altered().location());
      case Change.PublishFolder publish -> publish(publish);
      case Change.RemoveSource(String named, long size, long modified) -> {
        String uri = storage.locations().check(named, true);
        sources.add(new FolderStore.Entry(uri, FolderStore.Type.FILE, size, modified));
      }
      case Change.DropDatabase _,
          Change.DropTable _,
          Change.DropPartition _,
          Change.Truncate _,
          Change.SetOwner _,
          Change.CreateMacro _ -> {
        // These name no path.
      }
    }
    return change;
  }

  private Change adopt(Change.WriteFiles write) throws IOException {
    List<DataFile> adopted = new ArrayList<>();
    for (DataFile file : write.files()) {
      if (file.path().contains("://")) {
        stages.checkRemoteFile(file.path());
        String name =
            storage.warehouse().newName(file.path().substring(file.path().lastIndexOf('/') + 1));
        files.move(file.path(), name);
        adopted.add(new DataFile(name, file.size(), file.writtenColumns()));
        continue;
      }
      Path staged = stages.takeFile(file.path());
      String name = storage.warehouse().newName(staged);
      files.move(LocalStore.uri(staged), storage.warehouse().uri(name));
      adopted.add(new DataFile(name, Files.size(staged), file.writtenColumns()));
    }
    return new Change.WriteFiles(
        write.table(), write.revision(), write.partition(), adopted, write.overwrite());
  }

  private void publish(Change.PublishFolder publish) throws IOException {
    String target = storage.locations().check(publish.target(), publish.overwrite());
    String staged = stages.folder(publish.staged());
    if (LocalStore.holds(staged) != LocalStore.holds(target)) {
      throw new IOException(staged + " is on another file system than " + target);
    }
    if (publish.overwrite()) {
      files.empty(target, false);
    }
    files.moveContents(staged, target);
  }

  private void check(@Nullable String location) {
    if (location != null && !storage.locations().check(location, false).equals(location)) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, location + " is not an absolute, plain URI");
    }
  }

  private void useFolder(@Nullable String location) throws IOException {
    check(location);
    if (location != null) {
      files.makeFolder(location);
    }
  }

  private void apply(List<Change> changes, List<StoredTable> relied, List<String> folders)
      throws IOException {
    List<Leftover> added = files.added();
    List<Leftover> replaced = files.replaced();
    boolean clean = false;
    try {
      if (!added.isEmpty()) {
        storage.journal().put(entry, added);
        files.place();
      }
      invocation.checkCancelled();
      Author author = author();
      storage
          .catalog()
          .update(
              handle -> {
                TableCommit transaction = new TableCommit(handle, author);
                relied.forEach(transaction::requireUnaltered);
                changes.forEach(transaction::apply);
                storage.journal().put(handle, entry, replaced);
              });
      clean = replaced.isEmpty();
    } finally {
      clean = clean || storage.sweeper().clear(entry, folders);
    }
    if (!clean) {
      invocation.warn(
          "The change was committed, but the old files could not be removed yet. The server's log names the cause.");
    }
  }

  private Author author() {
    Session session = invocation.session();
    return new Author(
        storage.server(),
        session.id(),
        session.user().name(),
        session.user().has(Role.ADMIN),
        storage.clock().instant(),
        seen.stream().collect(Collectors.toMap(StoredTable::id, StoredTable::contentRevision)));
  }

  /** What follows a commit, and cannot undo it. */
  private void finish(List<Change> changes) {
    for (Change change : changes) {
      if (change instanceof Change.CreateMacro(String name, String statement)) {
        invocation.session().macros().put(name, statement);
      } else if (change instanceof Change.CreateTable create && create.table().temporary()) {
        TemporaryTables.dropAtClose(invocation.session(), storage);
      }
    }
    for (FolderStore.Entry source : sources) {
      try {
        FolderStore store = storage.stores().of(source.uri());
        FolderStore.Entry now = store.follow(source.uri()).orElse(source);
        if (now.type() != source.type()
            || now.size() != source.size()
            || now.modified() != source.modified()) {
          throw new IOException("it has changed since it was copied");
        }
        store.delete(source.uri());
      } catch (IOException e) {
        invocation.warn(
            "The data was loaded, but its source " + source.uri() + " could not be removed: " + e);
      }
    }
  }
}
