package dev.skep.engine.table;

import static dev.skep.engine.table.TableFixture.over;
import static dev.skep.engine.table.TableFixture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.model.Table;
import dev.skep.protocol.table.Partition;
import dev.skep.storage.Uris;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files in {@code hive4} hold the same five awkward rows; Hive 4.0.1 wrote the binary ones. */
class RoundTripTest {
  private static final String[] COLUMNS = {
    "id int",
    "b boolean",
    "ti tinyint",
    "si smallint",
    "i int",
    "bi bigint",
    "f float",
    "d double",
    "de decimal(9,2)",
    "dl decimal(18,4)",
    "dx decimal(38,10)",
    "s string",
    "vc varchar(5)",
    "ch char(5)",
    "bin binary",
    "dt date",
    "ts timestamp",
    "a array<int>",
    "m map<string,int>",
    "st struct<x:int,y:array<timestamp>>",
    "am array<map<string,decimal(5,2)>>",
    "u uniontype<int,string>",
    "tz timestamp with local time zone"
  };

  private TableFixture tables;

  @BeforeEach
  void start(@TempDir Path folder) {
    tables = new TableFixture(folder);
  }

  @ParameterizedTest
  @CsvSource({"parquet, 21", "orc, 22", "avro, 16", "sequencefile, 23"})
  void readsWhatHiveWrote(String format, int width) throws Exception {
    assertThat(tables.read(hives(format, width)))
        .hasSize(5)
        .isEqualTo(tables.read(hives("textfile", width)));
  }

  @ParameterizedTest
  @CsvSource({
    "textfile, 23",
    "parquet, 16",
    "parquet, 21",
    "orc, 22",
    "sequencefile, 23",
    "rcfile, 12"
  })
  void readsWhatItWroteToAFolder(String format, int width) throws Exception {
    TestTable source = hives("textfile", width);
    TestTable written = tables.insert(table(format, first(width), "", tables.newFolder()), source);
    assertThat(tables.read(written)).hasSize(5).isEqualTo(tables.read(source));
  }

  @Test
  void jsonLosesOnlyTheSignOfZero() throws Exception {
    TestTable source = hives("textfile", 21);
    TestTable written = tables.insert(table("jsonfile", first(21), "", tables.newFolder()), source);
    assertThat(tables.read(written))
        .isEqualTo(
            tables.read(source).stream().map(row -> row.replace("|-0.0|", "|0.0|")).toList());
  }

  @Test
  void instantsAreNotWrittenAsOrc() {
    assertThatThrownBy(
            () ->
                tables.insert(
                    table("orc", first(23), "", tables.newFolder()), hives("textfile", 23)))
        .hasMessageContaining("Not supported: writing timestamp with local time zone as ORC");
  }

  @Test
  void readsWhatItWroteAsAvro() throws Exception {
    TestTable source = hives("avro", 21);
    TestTable written = tables.insert(table("avro", first(21), "", tables.newFolder()), source);
    assertThat(tables.read(written)).hasSize(5).isEqualTo(tables.read(source));
  }

  @Test
  void managedTablesLoseNothing() throws Exception {
    TestTable source = hives("textfile", COLUMNS.length);
    TestTable written = tables.insert(table("textfile", first(COLUMNS.length), "", null), source);
    assertThat(tables.read(written)).hasSize(5).isEqualTo(tables.read(source));
  }

  @ParameterizedTest
  @ValueSource(strings = {"managed", "textfile", "parquet", "orc"})
  void dynamicPartitionsKeepTheirValuesAndTheOrderOfRows(String format) throws Exception {
    List<String> keys = List.of("a/b=%c", "é ", "NULL", "\\N");
    String[] lines =
        IntStream.range(0, 5000)
            .mapToObj(i -> i + "|" + keys.get(i % 4) + "|2024-01-0" + (1 + i % 3))
            .toArray(String[]::new);
    TestTable source = tables.lines("n int; k string; day date", lines);
    TestTable written = tables.insertSorted(target(format, "n int", "k string; day date"), source);

    assertThat(written.partitions())
        .extracting(Partition::values)
        .hasSize(12)
        .contains(List.of("a/b=%c", "2024-01-01"), List.of(Partition.NULL_VALUE, "2024-01-03"));
    // As in Hive, a string column shows the default partition's name.
    String shown = "|\"" + Partition.NULL_VALUE + "\"|";
    assertThat(tables.read(written).stream().sorted())
        .isEqualTo(
            tables.read(source).stream()
                .map(row -> row.replace("|null|", shown))
                .sorted()
                .toList());
    var one = written.only(written.partitions().getFirst());
    assertThat(tables.read(one, 0).stream().map(Integer::valueOf)).isSorted();
  }

  @ParameterizedTest
  @ValueSource(strings = {"managed", "textfile"})
  void tooManyDynamicPartitionsAreRefused(String format) throws Exception {
    tables.set("hive.exec.max.dynamic.partitions", "2");
    TestTable source = tables.lines("n int; k int", "1|1", "2|2", "3|3");
    assertThatThrownBy(() -> tables.insert(target(format, "n int", "k int"), source))
        .hasMessageContainingAll(
            "more than 2 dynamic partitions", "hive.exec.max.dynamic.partitions");
  }

  @ParameterizedTest
  @ValueSource(strings = {"managed", "textfile", "parquet", "orc"})
  void noRowsMakeNoFile(String format) throws Exception {
    TestTable table = tables.insert(target(format, "n int", ""), tables.lines("n int"));
    Partition written = table.partitions().getFirst();
    assertThat(table.splits()).isEmpty();
    if (written.location() != null) {
      assertThat(Uris.localPath(written.location())).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "GzipCodec, .gz",
    "BZip2Codec, .bz2",
    "DefaultCodec, .deflate",
    "SnappyCodec, .snappy",
    "Lz4Codec, .lz4"
  })
  void compressesText(String codec, String suffix) throws Exception {
    tables.set("hive.exec.compress.output", "true");
    tables.set("mapred.output.compression.codec", "org.apache.hadoop.io.compress." + codec);
    Path folder = tables.newFolder();
    TestTable written =
        tables.insert(table("textfile", "n int", "", folder), tables.lines("n int", "1", "2"));
    assertThat(folder).isDirectoryContaining("glob:**" + suffix);
    assertThat(tables.read(written)).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource({
    "orc, orc.compress, SNAPPY",
    "orc, orc.compress, ZSTD",
    "parquet, parquet.compression, SNAPPY",
    "parquet, parquet.compression, GZIP",
    "parquet, parquet.compression, ZSTD",
    "avro, avro.output.codec, snappy"
  })
  void compressesBinaryFormats(String format, String key, String codec) throws Exception {
    Path folder = tables.newFolder();
    String value = "x".repeat(50_000);
    TestTable written =
        tables.insert(
            table(format, "a array<string>", "", folder, key, codec),
            tables.lines("a array<string>", value));
    assertThat(tables.read(written)).containsExactly("[\"" + value + "\"]");
    assertThat(Files.size(folder.resolve(folder.toFile().list()[0]))).isLessThan(10_000);
  }

  /** Sorted rows make one file, which is read in parts; others may be written side by side. */
  @ParameterizedTest
  @CsvSource({"textfile, true", "orc, true", "avro, true", "sequencefile, true", "orc, false"})
  void manyRowsAreEachKeptOnce(String format, boolean sorted) throws Exception {
    Path numbers = tables.newFolder().resolve("numbers");
    tables.run(
        "COPY (SELECT range AS n, md5(range::VARCHAR)[:12] AS s FROM range(520000)) TO '"
            + numbers
            + "' (FORMAT parquet)");
    Table target = table(format, "n bigint; s string", "", tables.newFolder());
    TestTable source = over(numbers, "parquet", "n bigint; s string");
    TestTable written =
        sorted ? tables.insertSorted(target, source) : tables.insert(target, source);
    IntStream read = tables.read(written, 0).stream().mapToInt(Integer::parseInt);
    assertThat((sorted ? read : read.sorted()).toArray())
        .isEqualTo(IntStream.range(0, 520_000).toArray());
  }

  private Table target(String format, String columns, String keys) {
    return format.equals("managed")
        ? table("textfile", columns, keys, null)
        : table(format, columns, keys, tables.newFolder());
  }

  private static TestTable hives(String format, int width) throws Exception {
    return over(
        Path.of(RoundTripTest.class.getResource("hive4/" + format).toURI()), format, first(width));
  }

  private static String first(int width) {
    return String.join("; ", Arrays.copyOf(COLUMNS, width));
  }
}
