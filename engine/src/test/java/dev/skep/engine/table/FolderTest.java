package dev.skep.engine.table;

import static dev.skep.engine.table.TableFixture.over;
import static dev.skep.engine.table.TableFixture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(data.resolve(name).getParent());
    return Files.writeString(data.resolve(name), text);
  }
}
