package dev.skep.server.table;

import static dev.skep.server.table.TestServer.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.Catalog;
import dev.skep.registry.table.RetiredFiles;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tables whose files the catalog lists: snapshots, conflicts, collection and an untrusted worker.
 */
class ListedFilesTest {
  private static final Table TABLE = TestServer.table(Table.Kind.MANAGED_TABLE, null);

  @TempDir Path folder;
  private Instant now = Instant.EPOCH;
  private Catalog catalog;
  private TestServer server;

  @BeforeEach
  void start() throws Exception {
    catalog = Catalog.sqlite(folder.resolve("catalog.db"));
    server = start("home", new LocalStore());
    server.commit(new Change.CreateTable(TABLE, false, false));
    server.insert("old", false);
  }

  @AfterEach
  void stop() {
    catalog.close();
  }

  @Test
  void aReaderKeepsItsSnapshotUntilItEnds() throws Exception {
    try (var reader = server.statement()) {
      TableSnapshot snapshot = reader.table();
      server.insert("new", true);
      server.service.collect();
      assertThat(reader.contents(snapshot)).containsExactly("old");
      assertThat(server.listedContents()).containsExactly("new");
    }
    server.service.collect();
    assertThat(server.warehouseContents()).containsExactly("new");
  }

  @Test
  void filesWaitForAReaderOnAnotherServer() throws Exception {
    TestServer other = start("other", new LocalStore());
    try (var reader = other.statement()) {
      TableSnapshot snapshot = reader.table();
      server.insert("new", true);
      assertThat(other.listedContents()).containsExactly("new");
      now = now.plus(RetiredFiles.SILENCE.multipliedBy(2));
      other.service.collect();
      server.service.collect();
      assertThat(reader.contents(snapshot)).containsExactly("old");
    }
    other.service.collect();
    assertThat(server.warehouseContents()).containsExactly("new");
  }

  @Test
  void oneFileThatCannotBeDeletedHoldsUpNoOther() throws Exception {
    server = start("home", FailingStore.withOneStubbornFile());
    server.insert("older", false);
    server.insert("new", true);

    server.service.collect();

    assertThat(server.warehouseContents()).hasSize(2).contains("new");
  }

  @Test
  void filesDoNotWaitForeverForADeadServer() throws Exception {
    start("other", new LocalStore());
    server.insert("new", true);
    server.service.collect();
    assertThat(server.warehouseContents()).hasSize(2);
    now = now.plus(RetiredFiles.SILENCE).plusSeconds(1);
    server.service.collect();
    assertThat(server.warehouseContents()).containsExactly("new");
  }

  @Test
  void appendsDoNotConflictButAnOverwriteWouldUndoThem() throws Exception {
    try (var append = server.statement();
        var overwrite = server.statement()) {
      Change appended = append.write("late", false);
      Change overwritten = overwrite.write("lost", true);
      server.insert("early", false);
      append.commit(appended);
      assertThatThrownBy(() -> overwrite.commit(overwritten))
          .hasMessageContaining("was written by another statement");
    }
    assertThat(server.listedContents()).containsExactly("old", "early", "late");
    assertThat(server.warehouseContents()).hasSize(3);
  }

  @Test
  void aWriteForATableThatWasReplacedFails() throws Exception {
    try (var writer = server.statement()) {
      Change write = writer.write("stale", false);
      server.commit(new Change.DropTable(T, writer.table().revision()));
      server.commit(new Change.CreateTable(TABLE, false, false));
      assertThatThrownBy(() -> writer.commit(write)).hasMessageContaining("altered or replaced");
    }
    server.service.collect();
    assertThat(server.warehouseContents()).isEmpty();
  }

  @Test
  void anAlterThatWasCheckedAgainstOtherFilesFails() throws Exception {
    try (var alter = server.statement()) {
      long revision = alter.table().revision();
      server.insert("new", false);
      Table altered = TABLE.edited(draft -> draft.columns.clear());
      assertThatThrownBy(() -> alter.commit(new Change.AlterTable(T, revision, altered, Map.of())))
          .hasMessageContaining("was written");
    }
  }

  @Test
  void aWriteThatDiesAtAnyStepIsUndoneByTheNextStart() throws Exception {
    for (int calls = 0; ; calls++) {
      FailingStore disk = new FailingStore();
      TestServer dying = start("home", disk.store());
      disk.failAfter(calls);
      try {
        dying.insert("new", false);
        break;
      } catch (SkepException _) {
        assertThat(start("home", new LocalStore()).warehouseContents()).containsExactly("old");
      }
    }
    assertThat(server.listedContents()).containsExactly("old", "new");
  }

  @Test
  void onlyStagedFilesAreTaken() throws Exception {
    Path secret = Files.writeString(server.home.root().resolve("secret"), "secret");
    for (String name : List.of("../../secret", "link", "folder/secret")) {
      try (var statement = server.statement()) {
        Path stage = statement.stage();
        Files.createSymbolicLink(stage.resolve("link"), secret);
        Files.createSymbolicLink(stage.resolve("folder"), server.home.root());
        assertThatThrownBy(() -> statement.commit(statement.write(stage.resolve(name), false)))
            .hasMessageContaining("was not staged");
      }
    }
    assertThat(secret).hasContent("secret");
    assertThat(server.listedContents()).containsExactly("old");
  }

  @Test
  void aReaderChangesNothingAndNamesNoPath() throws Exception {
    try (var statement = server.statement(server.session(Role.READER))) {
      Change drop = new Change.DropTable(T, statement.table().revision());
      assertThatThrownBy(() -> statement.commit(drop)).hasMessageContaining("developer role");
      assertThatThrownBy(statement::stage).hasMessageContaining("developer role");
      assertThatThrownBy(
              () -> statement.requests.checkPath(new Request.CheckPath(folder.toString(), false)))
          .hasMessageContaining("developer role");
    }
  }

  @Test
  void aTemporaryTableHidesItsNamesakeAndGoesWithItsSessionOrServer() throws Exception {
    Session closed = withTemporaryTable("closed");
    withTemporaryTable("crashed");
    assertThat(server.listedContents()).containsExactly("old");
    closed.close();
    server.service.collect();
    assertThat(server.warehouseContents()).containsExactlyInAnyOrder("old", "crashed");
    start("home", new LocalStore()).service.collect();
    assertThat(server.warehouseContents()).containsExactly("old");
  }

  private Session withTemporaryTable(String content) throws Exception {
    Session session = server.session(Role.DEVELOPER);
    try (var statement = server.statement(session)) {
      statement.commit(
          new Change.CreateTable(TABLE.edited(draft -> draft.temporary = true), false, false));
      statement.commit(statement.write(content, false));
    }
    try (var statement = server.new Statement(session)) {
      assertThat(statement.contents(statement.table())).containsExactly(content);
    }
    return session;
  }

  private TestServer start(String home, FolderStore store) throws IOException {
    return new TestServer(
        folder.resolve(home), folder.resolve("warehouse"), catalog, store, () -> now);
  }
}
