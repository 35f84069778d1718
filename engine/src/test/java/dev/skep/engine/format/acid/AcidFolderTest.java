package dev.skep.engine.format.acid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.format.FileSystems;
import dev.skep.engine.table.TableFixture;
import dev.skep.engine.table.TestTable;
import dev.skep.model.Table;
import dev.skep.protocol.table.Split;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hive.ql.io.AcidOutputFormat;
import org.apache.hadoop.hive.ql.io.BucketCodec;
import org.apache.hadoop.hive.ql.io.RecordIdentifier;
import org.apache.hadoop.hive.ql.io.RecordUpdater;
import org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hive's own writer makes the deltas. {@code BesideHiveTest} does the same with a whole server. */
class AcidFolderTest {
  private TableFixture tables;
  private Path folder;
  private Table table;

  @BeforeEach
  void convertATableAndChangeIt(@TempDir Path scratch) throws IOException {
    tables = new TableFixture(scratch);
    folder = tables.newFolder();
    table = TableFixture.table("orc", "n int", "", folder, "transactional", "true");
    original("000000_0", "1", "2");
    original("000000_0_copy_1", "3", "4");
    RecordUpdater inserts = updater(1);
    inserts.insert(1, List.of(5, List.of()));
    inserts.insert(1, List.of(6, List.of()));
    inserts.close(false);
    delete(2, 0, 2);
    delete(3, 1, 1);
  }

  @Test
  void rowsOfOriginalFilesAreNumberedAcrossThem() {
    assertThat(read("3:9223372036854775807::")).containsExactlyInAnyOrder("1", "2", "4", "5");
  }

  @Test
  void laterOpenAndAbortedWritesDoNotCount() {
    assertThat(read("2:9223372036854775807::")).containsExactlyInAnyOrder("1", "2", "4", "5", "6");
    assertThat(read("3:2:2:")).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
    assertThat(read("3:9223372036854775807::1")).containsExactlyInAnyOrder("1", "2", "4");
  }

  @Test
  void aDeltaOfSeveralWritesIsReadRowByRow() throws IOException {
    var options = options(4).maximumWriteId(6);
    RecordUpdater stream =
        new OrcOutputFormat().getRecordUpdater(Uris.hadoopPath(folder.toString()), options);
    for (int write = 4; write <= 6; write++) {
      stream.insert(write, List.of(10 * write, List.of()));
    }
    stream.close(false);
    assertThat(read("6:9223372036854775807::5"))
        .containsExactlyInAnyOrder("1", "2", "4", "5", "40", "60");
  }

  @Test
  void anInsertOnlyTablesFilesMayHaveAnyName() throws IOException {
    folder = tables.newFolder();
    table =
        TableFixture.table(
            "textfile",
            "n int",
            "",
            folder,
            "transactional",
            "true",
            "transactional_properties",
            "insert_only");
    List<String> names =
        List.of(
            "delta_0000001_0000001_0000/000000_0",
            "delta_0000001_0000002_v0000005/000000_0",
            "delta_0000003_0000003_0000/HIVE_UNION_SUBDIR_1/loaded.csv",
            "delta_0000003_0000003_v0000010/000000_0");
    for (String name : names) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), names.indexOf(name) + "\n");
    }
    assertThat(read("3:9223372036854775807::")).containsExactlyInAnyOrder("1", "2");
  }

  private List<String> read(String writeIds) {
    var writes = new Split.Writes("9:9223372036854775807::", "db.t:" + writeIds);
    var whole =
        new Split(
            folder.toString(),
            0,
            List.of(),
            new Split.Layout(Split.Origin.FOUND, List.of(), null, writes));
    return tables.read(
        new TestTable(table, List.of(), AcidFolder.expand(new FileSystems(tables), table, whole)));
  }

  private void original(String name, String... lines) throws IOException {
    TestTable written =
        tables.insertSorted(
            TableFixture.table("orc", "n int", "", tables.newFolder()),
            tables.lines("n int", lines));
    Files.move(Path.of(written.splits().getFirst().location()), folder.resolve(name));
  }

  private void delete(long by, long writeId, long row) throws IOException {
    RecordUpdater deletes = updater(by);
    var id =
        new RecordIdentifier(
            writeId,
            BucketCodec.V1.encode(new AcidOutputFormat.Options(tables.conf()).bucket(0)),
            row);
    Object[] fields = new Object[3];
    RecordIdentifier.StructInfo.toArray(id, fields);
    deletes.delete(by, List.of(0, List.of(fields)));
    deletes.close(false);
  }

  private RecordUpdater updater(long writeId) throws IOException {
    return new OrcOutputFormat()
        .getRecordUpdater(Uris.hadoopPath(folder.toString()), options(writeId));
  }

  private AcidOutputFormat.Options options(long writeId) throws IOException {
    var rows =
        ObjectInspectorFactory.getStandardStructObjectInspector(
            List.of("n", "id"),
            List.of(
                PrimitiveObjectInspectorFactory.javaIntObjectInspector,
                RecordIdentifier.StructInfo.oi));
    return new AcidOutputFormat.Options(tables.conf())
        .filesystem(new FileSystems(tables).hadoop(folder.toString()))
        .inspector(rows)
        .recordIdColumn(1)
        .bucket(0)
        .minimumWriteId(writeId)
        .maximumWriteId(writeId);
  }
}
