package dev.skep.engine.table;

import static dev.skep.engine.table.TableFixture.over;
import static dev.skep.engine.table.TableFixture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.model.Storage;
import dev.skep.storage.WarehouseChecksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderTest {
  private TableFixture tables;
  private Path data;

  @BeforeEach
  void start(@TempDir Path folder) {
    tables = new TableFixture(folder);
    data = tables.newFolder();
  }

  @Test
  void readsSubfoldersButNoHiddenFiles() throws IOException {
    for (String name : new String[] {"a", "b/c", "_d", ".e", "_f/g", ".h/i"}) {
      write(name, name);
    }
    assertThat(tables.read(over(data, "textfile", "s string"))).containsExactly("\"a\"", "\"b/c\"");
  }

  @Test
  void tellsEachRowsFile() throws IOException {
    Path first = write("a", "1");
    Path second = write("b", "2");
    assertThat(tables.read(over(data, "textfile", "n int"), TableReader.FILE_NAME, 0))
        .containsExactly("\"file:" + first + "\"|1", "\"file:" + second + "\"|2");
  }

  @Test
  void missingFolderHasNoRows() {
    assertThat(tables.read(over(data.resolve("missing"), "orc", "n int"))).isEmpty();
  }

  @Test
  void acidFoldersAreRefused() throws IOException {
    write("delta_0000001_0000001_0000/bucket_00000", "x");
    assertThatThrownBy(() -> tables.read(over(data, "orc", "n int")))
        .hasMessageContaining("Not supported: the ACID folder");
  }

  @ParameterizedTest
  @CsvSource({
    "orc, not an ORC file",
    "parquet, not a Parquet file",
    "avro, Not an Avro data file",
    "jsonfile, cannot read line 1"
  })
  void fileOfAnotherFormatIsNamed(String format, String cause) throws IOException {
    Path file = write("orders.csv", "1,apple\n2,pear\n");
    assertThatThrownBy(() -> tables.read(over(data, format, "n int")))
        .hasMessageContainingAll(file.toString(), cause);
    assertThatThrownBy(() -> tables.check(table(format, "n int", "", null), file))
        .hasMessageContaining(cause);
  }

  @Test
  void linesThatARegexMissesAreCountedOrRefused() throws IOException {
    Path file = write("log", "1 a\nwhat\n");
    var log = over(data, "RegexSerDe", "n int; s string", "input.regex", "(\\d+) (\\w+)");
    assertThat(tables.read(log)).containsExactly("1|\"a\"", "null|null");
    assertThat(tables.warnings).singleElement().asString().contains("2 values of db.t", "line 2");
    assertThatThrownBy(() -> tables.check(log.table(), file))
        .hasMessageContaining("line 2 does not match");
  }

  @Test
  void missingSerDeIsNamed() {
    assertThatThrownBy(() -> tables.read(over(data, "NoSuchSerDe", "n int")))
        .hasMessageContainingAll("NoSuchSerDe", "ADD JAR");
  }

  @Test
  void recordsMayEndWithOtherTextThanALineBreak() throws IOException {
    write("a[1]*", "title;x\ny;z");
    assertThat(
            tables.read(
                over(
                    data,
                    "textfile",
                    "s string",
                    "textinputformat.record.delimiter",
                    ";",
                    "skip.header.line.count",
                    "1")))
        .containsExactly("\"x\\ny\"", "\"z\"");
  }

  /** Like Hudi's, it sees all of a folder and takes only the newest file. */
  public static final class NewestInput
      extends org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat {
    @Override
    protected FileStatus[] listStatus(JobConf job) throws IOException {
      return new FileStatus[] {Collections.max(List.of(super.listStatus(job)))};
    }
  }

  @Test
  void anInputFormatOfItsOwnChoosesTheFiles() {
    for (int version : List.of(1, 2)) {
      tables.run(
          "COPY (SELECT %d AS n) TO '%s' (FORMAT parquet)"
              .formatted(version, data.resolve("v" + version)));
    }
    TestTable table = over(data, "parquet", "n int");
    Storage usual = table.table().storage();
    Function<String, TestTable> through =
        input ->
            table.describedAs(
                table
                    .table()
                    .edited(
                        draft ->
                            draft.storage =
                                new Storage(usual.serde(), input, usual.outputFormat(), Map.of())));
    assertThat(tables.read(through.apply(NewestInput.class.getName()))).containsExactly("2");
    assertThatThrownBy(
            () -> tables.read(through.apply("org.apache.hudi.hadoop.HoodieParquetInputFormat")))
        .hasMessageContainingAll("HoodieParquetInputFormat", "ADD JAR");
  }

  @Test
  void emptyLinesCountTowardsAFooter() throws IOException {
    Path file = write("rows", "\nhead\na\nfoot\n\n");
    assertThat(
            tables.read(
                TableFixture.loaded(
                    file,
                    "textfile",
                    "s string",
                    "skip.header.line.count",
                    "2",
                    "skip.footer.line.count",
                    "2")))
        .containsExactly("\"a\"");
  }

  @Test
  void aDamagedLoadedFileIsNamed() throws IOException {
    Path staged = write("staged", "1\n");
    Path file =
        Files.move(
            staged, data.resolve(UUID.randomUUID() + "." + WarehouseChecksum.of(staged) + "-rows"));
    TestTable table = TableFixture.loaded(file, "textfile", "n int");
    for (TestTable place : List.of(table, FarFileSystem.of(tables, table))) {
      Files.writeString(file, "1\n");
      assertThat(tables.read(place)).containsExactly("1");
      Files.setLastModifiedTime(Files.writeString(file, "3\n"), FileTime.fromMillis(0));
      assertThatThrownBy(() -> tables.read(place))
          .hasMessageContainingAll(file.toString(), "damaged");
    }
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(data.resolve(name).getParent());
    return Files.writeString(data.resolve(name), text);
  }
}
