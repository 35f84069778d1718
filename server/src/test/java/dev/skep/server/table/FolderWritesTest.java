package dev.skep.server.table;

import static dev.skep.server.table.TestServer.T;
import static dev.skep.server.table.TestServer.contentsUnder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.model.Domain;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.Catalog;
import dev.skep.storage.FolderStore;
import dev.skep.storage.Folders;
import dev.skep.storage.LocalStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that are folders: the journal, and what may be deleted. */
class FolderWritesTest {
  @TempDir Path root;
  private volatile Instant now = Instant.EPOCH;
  private Catalog catalog;
  private TestServer server;
  private Path folder;

  @BeforeEach
  void start() throws Exception {
    catalog = Catalog.sqlite(root.resolve("catalog.db"));
    server = start(new LocalStore());
    folder = Files.createDirectory(root.resolve("data"));
    fill();
  }

  @AfterEach
  void stop() {
    catalog.close();
  }

  @Test
  void anOverwriteThatDiesAtAnyStepIsFinishedOrUndoneByTheNextStart() throws Exception {
    Set<Boolean> outcomes = new HashSet<>();
    FailingStore disk;
    int calls = 0;
    do {
      fill();
      disk = new FailingStore();
      boolean acknowledged = overwrite(disk, calls++);
      start(new LocalStore());
      assertThat(contentsUnder(folder))
          .containsExactlyInAnyOrderElementsOf(
              acknowledged ? List.of("new1", "new2", "hidden") : List.of("old1", "old2", "hidden"));
      if (disk.hasFailed()) {
        outcomes.add(acknowledged);
      }
    } while (disk.hasFailed());
    assertThat(outcomes).containsExactlyInAnyOrder(true, false);
  }

  @Test
  void aLoadThatDiesAtAnyStepLeavesAllItsSourcesOrNone() throws Exception {
    FailingStore disk;
    int calls = 0;
    do {
      fill();
      Path inbox = Files.createDirectory(root.resolve("inbox" + calls));
      disk = new FailingStore();
      boolean acknowledged = true;
      try (var writer = start(disk.store()).statement()) {
        Change[] changes = {
          writer.publish(folder, true, "new"), source(inbox, "a"), source(inbox, "b")
        };
        disk.failAfter(calls++);
        try {
          writer.commit(changes);
        } catch (RuntimeException _) {
          acknowledged = false;
        }
      }
      start(new LocalStore());
      assertThat(contentsUnder(inbox)).hasSize(acknowledged ? 0 : 2);
    } while (disk.hasFailed());
  }

  @Test
  void aSourceThatChangedSinceItWasCopiedStays() throws Exception {
    Path inbox = Files.createDirectory(root.resolve("inbox"));
    Change[] changes = {source(inbox, "a"), source(inbox, "b")};
    Files.writeString(inbox.resolve("a"), "a and more");
    server.commit(changes);
    assertThat(contentsUnder(inbox)).containsExactly("a and more");
    assertThat(server.warnings).singleElement().asString().contains("has changed");
  }

  private static Change source(Path inbox, String name) throws IOException {
    Path file = Files.writeString(inbox.resolve(name), name);
    return new Change.RemoveSource(
        "file:" + file, Files.size(file), Files.getLastModifiedTime(file).toMillis());
  }

  @Test
  void aHalfFinishedFolderIsNotServedAndAFileThatSomeoneReplacedStays() throws Exception {
    create(Table.Kind.EXTERNAL_TABLE);
    for (int calls = 0; ; calls++) {
      fill();
      if (overwrite(new FailingStore(), calls)) {
        break;
      }
      start(new LocalStore());
    }
    try (var reader = server.statement()) {
      assertThatThrownBy(reader::table).hasMessageContaining("An earlier write left files");
    }
    Files.setLastModifiedTime(
        Files.writeString(folder.resolve("old1"), "theirs"), FileTime.from(now));
    start(new LocalStore());
    assertThat(contentsUnder(folder)).containsExactlyInAnyOrder("new1", "new2", "hidden", "theirs");
  }

  @Test
  void aCommitThatTheCatalogRefusesLeavesTheFolderAsItWas() throws Exception {
    Change create = create(Table.Kind.EXTERNAL_TABLE);
    try (var writer = server.statement()) {
      assertThatThrownBy(() -> writer.commit(writer.publish(folder, true, "new"), create))
          .hasMessageContaining("already exists");
    }
    assertThat(contentsUnder(folder)).containsExactlyInAnyOrder("old1", "old2", "hidden");
  }

  @Test
  void aWriteWaitsUntilAReaderHasHadTimeToList() throws Exception {
    create(Table.Kind.EXTERNAL_TABLE);
    try (var reader = server.statement();
        var writer = server.statement()) {
      reader.table();
      Change publish = writer.publish(folder, true, "new");
      FutureTask<Void> commit = new FutureTask<>(() -> writer.commit(publish), null);
      Thread thread = Thread.ofPlatform().start(commit);
      while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
        Thread.sleep(1);
      }
      assertThat(folder.resolve("new")).doesNotExist();
      now = now.plus(FolderGate.LISTING_TIME);
      commit.get();
    }
    assertThat(contentsUnder(folder)).containsExactlyInAnyOrder("new", "hidden");
  }

  @Test
  void onlyAManagedTableThatIsAloneInItsFolderTakesItAlong() throws Exception {
    create(Table.Kind.EXTERNAL_TABLE);
    drop();
    assertThat(contentsUnder(folder)).hasSize(3);

    create(Table.Kind.MANAGED_TABLE);
    drop();
    assertThat(folder).doesNotExist();

    create(Table.Kind.MANAGED_TABLE);
    fill();
    Table neighbour = TestServer.table(Table.Kind.EXTERNAL_TABLE, folder.resolve("inner"));
    server.commit(
        new Change.CreateTable(
            neighbour.edited(draft -> draft.name = new QualifiedName("default", "u")),
            false,
            false));
    drop();
    assertThat(contentsUnder(folder)).hasSize(3);
    assertThat(server.warnings).singleElement().asString().contains("another table reads them");
  }

  @Test
  void anInnerTableIsFoundHoweverLinksSpellItsFolder() throws Exception {
    Path toInner = Files.createSymbolicLink(root.resolve("to-inner"), folder.resolve("inner"));
    Path toOuter = Files.createSymbolicLink(root.resolve("to-outer"), folder);
    Path away =
        Files.createSymbolicLink(
            folder.resolve("away"), Files.createDirectory(root.resolve("away")));
    for (Path inner : List.of(folder.resolve("inner"), toInner, toOuter.resolve("inner"), away)) {
      Table table =
          TestServer.table(Table.Kind.EXTERNAL_TABLE, inner)
              .edited(draft -> draft.name = new QualifiedName("default", "u"));
      server.commit(new Change.CreateTable(table, false, false));
      create(Table.Kind.MANAGED_TABLE);
      for (Path outer : List.of(folder, toOuter)) {
        try (var writer = server.statement()) {
          assertThatThrownBy(() -> writer.commit(writer.publish(outer, true, "new")))
              .hasMessageContaining("would destroy the rows of table default.u");
        }
      }
      try (var statement = server.statement()) {
        assertThatThrownBy(
                () ->
                    statement.commit(
                        new Change.Truncate(T, statement.table().revision(), List.of())))
            .hasMessageContaining("would destroy the rows of table default.u");
      }
      drop();
      assertThat(contentsUnder(folder)).containsExactlyInAnyOrder("old1", "old2", "hidden");
      try (var statement = server.statement()) {
        statement.commit(
            new Change.DropTable(
                table.name(),
                statement.requests.table(new Request.GetTable(table.name(), true)).revision()));
      }
    }
  }

  @Test
  void anOverwriteFromAFolderKeepsWhatAnotherProgramAddedMeanwhile() throws Exception {
    create(Table.Kind.EXTERNAL_TABLE);
    try (var writer = server.statement()) {
      writer.rows(Domain.ALL);
      Files.writeString(folder.resolve("theirs"), "theirs");
      assertThatThrownBy(() -> writer.commit(writer.publish(folder, true, "new")))
          .hasMessageContaining("run it again");
    }
    assertThat(contentsUnder(folder)).containsExactlyInAnyOrder("old1", "old2", "hidden", "theirs");
  }

  @Test
  void aWorkerCannotReachTheHomeOrAnUnstagedFolder() throws Exception {
    Path home = server.home.root();
    Path link =
        Files.createSymbolicLink(
            Files.createDirectories(server.home.external().resolve("x.db")).resolve("t"), home);
    try (var statement = server.statement()) {
      String stage = ((Change.PublishFolder) statement.publish(folder, false, "new")).staged();
      Files.createSymbolicLink(LocalStore.path(stage).resolve("away"), folder.resolve("inner"));
      for (Change change :
          List.of(
              new Change.CreateTable(
                  TestServer.table(Table.Kind.EXTERNAL_TABLE, home), false, false),
              new Change.CreateTable(
                  TestServer.table(Table.Kind.EXTERNAL_TABLE, link), false, false),
              new Change.PublishFolder(stage, "file:" + root, true),
              new Change.PublishFolder(stage, "file:" + home.resolve("x"), false),
              new Change.PublishFolder(stage + "/away", "file:" + root.resolve("copy"), false),
              new Change.PublishFolder("file:" + folder, "file:" + root.resolve("copy"), false),
              new Change.RemoveSource("file:" + server.home.identity(), 0, 0))) {
        assertThatThrownBy(() -> statement.commit(change), "%s", change)
            .hasMessageContaining("Permission denied");
      }
    }
  }

  /** Whether an overwrite whose disk fails after so many calls was acknowledged. */
  private boolean overwrite(FailingStore disk, int calls) throws Exception {
    server = start(disk.store());
    try (var writer = server.statement()) {
      Change publish = writer.publish(folder, true, "new1", "new2");
      disk.failAfter(calls);
      writer.commit(publish);
      return true;
    } catch (SkepException _) {
      return false;
    }
  }

  private Change create(Table.Kind kind) throws Exception {
    Change create = new Change.CreateTable(TestServer.table(kind, folder), false, false);
    server.commit(create);
    return create;
  }

  private void drop() throws Exception {
    try (var statement = server.statement()) {
      statement.commit(new Change.DropTable(T, statement.table().revision()));
    }
  }

  private void fill() throws IOException {
    Folders.empty(folder);
    Files.writeString(folder.resolve("old1"), "old1");
    Files.writeString(Files.createDirectory(folder.resolve("inner")).resolve("old2"), "old2");
    Files.writeString(folder.resolve("_SUCCESS"), "hidden");
  }

  private TestServer start(FolderStore store) throws IOException {
    return new TestServer(
        root.resolve("home"), root.resolve("warehouse"), catalog, store, () -> now);
  }
}
