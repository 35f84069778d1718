package dev.skep.server.table;

import static dev.skep.server.table.TestServer.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.registry.Catalog;
import dev.skep.server.table.TestServer.Statement;
import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every connector promises, with the test in the place of a worker. A row is a file. */
abstract class ConnectorContract {
  @TempDir Path root;
  Catalog catalog;
  TestServer server;

  /** A table of the connector's kind, which owns its files. */
  abstract Table table();

  @BeforeEach
  void start() throws Exception {
    catalog = Catalog.sqlite(root.resolve("catalog.db"));
    server = server("home", new LocalStore());
    server.commit(new Change.CreateTable(partitioned(), false, false));
    insert("a", "a1", false);
    insert("b", "b1", false);
  }

  @AfterEach
  void stop() {
    catalog.close();
  }

  @Test
  void anAppendAddsAndAnOverwriteReplacesOnlyItsPartition() throws Exception {
    insert("a", "a2", false);
    insert("b", "b2", true);

    assertThat(rows()).containsExactly("a1", "a2", "b2");
  }

  @Test
  void aDomainPicksPartitions() throws Exception {
    try (Statement reader = server.statement()) {
      assertThat(reader.rows(Domain.comparing(partitioned(), 0, ">", "a"))).containsExactly("b1");
    }
  }

  @Test
  void aTableAndItsRowsAppearInOneCommit() throws Exception {
    drop();
    try (Statement writer = server.statement()) {
      Change write = writer.insert(TableSnapshot.uncommitted(partitioned()), "c", "c1", false);
      writer.commit(new Change.CreateTable(partitioned(), false, false), write);
    }

    assertThat(rows()).containsExactly("c1");
  }

  @Test
  void aWriteThatIsNotCommittedLeavesNothing() throws Exception {
    try (Statement writer = server.statement()) {
      writer.insert("a", "lost", true);
    }
    try (Statement writer = server.statement()) {
      Change write = writer.insert("c", "lost", true);
      assertThatThrownBy(
              () -> writer.commit(write, new Change.CreateTable(partitioned(), false, false)))
          .hasMessageContaining("already exists");
    }

    assertThat(rows()).containsExactly("a1", "b1");
    assertThat(files()).containsExactlyInAnyOrder("a1", "b1");
  }

  @Test
  void aStatementSeesOneSnapshotHoweverOftenItAsks() throws Exception {
    try (Statement reader = server.statement()) {
      assertThat(reader.rows(Domain.ALL)).containsExactly("a1", "b1");
      insert(server("other", new LocalStore()), "a", "a2", false);
      insert(server("other", new LocalStore()), "c", "c1", false);

      assertThat(reader.rows(Domain.ALL)).containsExactly("a1", "b1");
    }
  }

  @Test
  void twoClausesThatOverwriteOnePartitionBothKeepTheirRows() throws Exception {
    try (Statement writer = server.statement()) {
      writer.commit(writer.insert("a", "a2", true), writer.insert("a", "a3", true));
    }

    assertThat(rows()).containsExactly("a2", "a3", "b1");
  }

  @Test
  void anOverwriteFromItselfLosesNoAppend() throws Exception {
    TestServer other = server("other", new LocalStore());
    for (String partition : List.of("a", "new")) {
      try (Statement writer = server.statement()) {
        writer.rows(Domain.ALL);
        Change overwrite = writer.insert(partition, "lost", true);
        insert(other, partition, partition + "2", false);

        assertThatThrownBy(() -> writer.commit(overwrite))
            .hasMessageContaining("written by another statement");
      }
    }
    assertThat(rows()).containsExactly("a1", "a2", "b1", "new2");
  }

  @Test
  void anOverwriteFromItselfDoesNotBringADroppedPartitionBack() throws Exception {
    try (Statement writer = server.statement();
        Statement dropper = server("other", new LocalStore()).statement()) {
      writer.rows(Domain.ALL);
      Change overwrite = writer.insert("a", "a2", true);
      dropper.commit(new Change.DropPartition(T, dropper.table().revision(), List.of("a")));

      assertThatThrownBy(() -> writer.commit(overwrite)).hasMessageContaining("run it again");
    }
    assertThat(rows()).containsExactly("b1");
  }

  @Test
  void anotherServerNeverSeesHalfOfAnOverwrite() throws Exception {
    FailingStore disk;
    int calls = 0;
    do {
      disk = new FailingStore();
      boolean acknowledged = true;
      try (Statement writer = server("dying" + calls, disk.store()).statement()) {
        Change overwrite = writer.insert("a", "a2-" + calls, true);
        disk.failAfter(calls);
        List<String> before = rows();
        try {
          writer.commit(overwrite);
        } catch (SkepException _) {
          acknowledged = false;
        }
        assertThat(rows()).isEqualTo(acknowledged ? List.of("a2-" + calls, "b1") : before);
      }
      calls++;
    } while (disk.hasFailed());
  }

  @Test
  void aRenamedPartitionSharesNothingWithItsOldName() throws Exception {
    try (Statement statement = server.statement()) {
      statement.commit(statement.rename("a", "c"));
    }
    insert("a", "a2", true);

    assertThat(rows()).containsExactly("a1", "a2", "b1");
  }

  @Test
  void aWriteForAPartitionThatWasRenamedMeanwhileLeavesItAlone() throws Exception {
    try (Statement writer = server.statement()) {
      Change overwrite = writer.insert("a", "z", true);
      server.commit(writer.rename("a", "c"));
      try {
        writer.commit(overwrite);
      } catch (SkepException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT);
      }
    }

    assertThat(rows()).contains("a1", "b1");
  }

  @Test
  void truncatingAndDroppingRemoveTheFiles() throws Exception {
    insert("c", "c1", false);
    try (Statement statement = server.statement()) {
      long revision = statement.table().revision();
      statement.commit(
          new Change.Truncate(T, revision, List.of("a")),
          new Change.DropPartition(T, revision, List.of("b")));
    }
    assertThat(rows()).containsExactly("c1");
    assertThat(files()).containsExactly("c1");

    drop();
    assertThat(files()).isEmpty();
  }

  private Table partitioned() {
    return table()
        .edited(draft -> draft.partitionColumns = List.of(new TableColumn("p", "string", "")));
  }

  private void drop() throws Exception {
    try (Statement statement = server.statement()) {
      statement.commit(new Change.DropTable(T, statement.table().revision()));
    }
  }

  private void insert(String partition, String row, boolean overwrite) throws Exception {
    insert(server, partition, row, overwrite);
  }

  private static void insert(TestServer on, String partition, String row, boolean overwrite)
      throws Exception {
    try (Statement writer = on.statement()) {
      writer.commit(writer.insert(partition, row, overwrite));
    }
  }

  private List<String> rows() throws Exception {
    try (Statement reader = server.statement()) {
      return reader.rows(Domain.ALL);
    }
  }

  private List<String> files() throws IOException {
    server.service.collect();
    return TestServer.contentsUnder(root.resolve("files"));
  }

  private TestServer server(String home, FolderStore store) throws IOException {
    return new TestServer(
        root.resolve(home),
        root.resolve("files/warehouse"),
        catalog,
        store,
        InstantSource.system());
  }
}
