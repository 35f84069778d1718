package dev.skep.engine.format.parquet;

import static dev.skep.engine.table.TableFixture.over;
import static dev.skep.engine.table.TableFixture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.table.TableFixture;
import dev.skep.engine.table.TestTable;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.common.type.CalendarUtils;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetScanTest {
  private TableFixture tables;
  private Path data;

  @BeforeEach
  void start(@TempDir Path folder) {
    tables = new TableFixture(folder);
    data = tables.newFolder();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          300                                      # tinyint            # null
          16777217                                 # double             # 1.6777217E7
          12345                                    # varchar(3)         # "123"
          4000000000::UINTEGER                     # bigint             # 4000000000
          1.25                                     # decimal(2,1)       # 1.3
          99.5                                     # decimal(2,0)       # null
          2.0::DOUBLE                              # int                # 2
          2.5::DOUBLE                              # int                # null
          'ééé'                                    # varchar(2)         # "éé"
          'a  b'                                   # char(3)            # "a  "
          encode('é')                              # string             # "é"
          TIMESTAMP '0001-01-01 00:00:00.000001'   # timestamp          # "0001-01-01 00:00:00.000001"
          TIMESTAMP_NS '2020-01-01 00:00:00.123456789' # timestamp      # "2020-01-01 00:00:00.123456789"
          [{'B': 1, 'a': 'x'}, NULL]               # array<struct<a:string,b:bigint,c:int>> # [{"a":"x","b":1,"c":null},null]
          MAP {1: [[]::INT[]]}                     # map<bigint,array<array<int>>> # {1:[[]]}
          """)
  void convertsToTheDeclaredType(String value, String type, String expected) {
    write("f", "SELECT " + value + " AS v");
    assertThat(read("v " + type)).containsExactly(expected);
  }

  @Test
  void matchesEachFilesColumnsByNameInAnyCase() {
    write("1", "SELECT 1 AS \"ID\", 'a' AS name");
    write("2", "SELECT 'b' AS \"Name\", 5000000000 AS id, 0 AS file_index");
    write("3", "SELECT 3 AS id");
    assertThat(read("id bigint; name string"))
        .containsExactlyInAnyOrder("1|\"a\"", "5000000000|\"b\"", "3|null");
  }

  @Test
  void matchesByPositionIfAsked() {
    write("f", "SELECT 1 AS x");
    assertThat(tables.read(over(data, "parquet", "n int", "parquet.column.index.access", "true")))
        .containsExactly("1");
    assertThatThrownBy(() -> tables.check(table("parquet", "n int", "", null), data.resolve("f")))
        .hasMessageContainingAll("none of its columns (x)", "parquet.column.index.access");
  }

  @Test
  void namesOfFilesAndFoldersMeanNothing() throws IOException {
    Files.createDirectory(data.resolve("n=9"));
    List<String> names = List.of("a*", "ab", "a?", "[a]b", "it's", "a\\*", "n=9/x", "a:b");
    names.forEach(name -> write(name, "SELECT " + names.indexOf(name) + " AS n"));
    assertThat(read("n int")).containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5", "6", "7");
  }

  @Test
  void columnOfAnotherKindIsNamed() {
    write("f", "SELECT 'x' AS n");
    assertThatThrownBy(() -> read("n int"))
        .hasMessageContaining("its column n holds string values, but the table declares int");
  }

  @Test
  void earlyDatesAreInTheHybridCalendar() {
    tables.run(
        "COPY (SELECT DATE '1970-01-01' + range::INT AS d FROM range(-719164, -141000, 7)) TO '%s' (FORMAT parquet, KV_METADATA {'writer.date.proleptic': 'false'})"
            .formatted(data.resolve("f")));
    List<String> expected =
        IntStream.iterate(-719_164, day -> day < -141_000, day -> day + 7)
            .mapToObj(
                day ->
                    '"'
                        + LocalDate.ofEpochDay(CalendarUtils.convertDateToProleptic(day)).toString()
                        + '"')
            .toList();
    assertThat(read("d date")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "created, , 1000-01-06",
    "org.apache.spark.version, 2.4.8, 1000-01-06",
    "org.apache.spark.version, 3.5.0, 1000-01-11"
  })
  void theWriterTellsTheCalendar(String key, String value, String expected) throws IOException {
    int day = (int) LocalDate.of(1000, 1, 11).toEpochDay();
    write(
        "optional int32 d (DATE); optional int96 t;",
        Map.of(key, String.valueOf(value)),
        row -> row.append("d", day).add("t", new NanoTime(2_440_588 + day, 0)));
    assertThat(read("d date; t string"))
        .containsExactly("\"%1$s\"|\"%1$s 00:00:00\"".formatted(expected));
  }

  @Test
  void readsTheListsAndMapsOfEveryWriter() throws IOException {
    write(
        "repeated int32 bare; optional group s (LIST) { repeated group array { optional int32 x; } } optional group m (MAP_KEY_VALUE) { repeated group map { required int32 key; optional int32 value (UINT_32); } }",
        Map.of(),
        row -> {
          row.append("bare", 1).append("bare", 2).addGroup("s").addGroup("array").add("x", 3);
          row.addGroup("m").addGroup("map").append("key", 4).add("value", -1);
        });
    assertThat(read("bare array<int>; s array<struct<x:int>>; m map<int,bigint>"))
        .containsExactly("[1,2]|[{\"x\":3}]|{4:4294967295}");
  }

  @Test
  void writesDecimalsAsHive2ReadsThem() throws IOException {
    String columns = "d decimal(9,2); m map<string,array<decimal(3,1)>>";
    TestTable source = tables.lines(columns, "-1.25|a\0031.5");
    TestTable written = tables.insert(table("parquet", columns, "", data), source);
    assertThat(tables.read(written)).containsExactly("-1.25|{\"a\":[1.5]}");
    try (var reader =
        ParquetFileReader.open(
            new LocalInputFile(Path.of(written.splits().getFirst().location())))) {
      assertThat(reader.getFileMetaData().getSchema().toString())
          .contains(
              "fixed_len_byte_array(16) d (DECIMAL(9,2))",
              "fixed_len_byte_array(16) element (DECIMAL(3,1))");
    }
  }

  /** Takes the table to Hive's own reader. */
  public static final class HivesInput
      extends org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat {}

  @ParameterizedTest
  @ValueSource(ints = {1, 3000})
  void writesTimestampsAsHiveReadsThem(int distinct) throws IOException {
    String columns = "a array<int>; t timestamp; s string; u timestamp";
    Stream<String> odd =
        Stream.of(
            "\\N",
            "0001-01-01 00:00:00.000000001",
            "1969-12-31 23:59:59.999999999",
            "9999-12-31 23:59:59");
    TestTable source =
        tables.lines(
            columns,
            Stream.concat(
                    odd,
                    IntStream.range(0, Math.max(50, distinct))
                        .mapToObj(i -> "2020-02-29 01:02:03." + (i % distinct) + "1"))
                .map(time -> "1|" + time + "|x|2000-01-01 00:00:00")
                .toArray(String[]::new));
    TestTable written = tables.insert(table("parquet", columns, "", data), source);
    Storage usual = written.table().storage();
    Table hives =
        written
            .table()
            .edited(
                draft ->
                    draft.storage =
                        new Storage(
                            usual.serde(),
                            HivesInput.class.getName(),
                            usual.outputFormat(),
                            Map.of()));
    List<String> expected = tables.read(source).stream().sorted().toList();
    assertThat(tables.read(written).stream().sorted().toList()).isEqualTo(expected);
    assertThat(tables.read(written.describedAs(hives)).stream().sorted().toList())
        .isEqualTo(expected);
  }

  @Test
  void matchesByFieldId() throws IOException {
    write(
        "optional int32 a = 2; optional group b = 1 { optional int32 x = 4; optional int32 y = 3; }",
        Map.of(),
        row -> row.append("a", 1).addGroup("b").append("x", 2).add("y", 3));
    String ids =
        "[{'field-id':1,'names':['a'],'fields':[{'field-id':3,'names':['x']}]},{'field-id':9,'names':['b']}]";
    assertThat(
            tables.read(
                over(
                    data,
                    "parquet",
                    "a struct<x:int>; b int",
                    FieldId.PROPERTY,
                    ids.replace('\'', '"'))))
        .containsExactly("{\"x\":3}|null");
  }

  @Test
  void timestampsAreInTheWritersZone() throws IOException {
    int noonUtcOf2000 = 2_451_545;
    write(
        "optional int96 t;",
        Map.of("writer.time.zone", "Asia/Tokyo"),
        row -> row.add("t", new NanoTime(noonUtcOf2000, 12 * 3_600_000_000_000L + 1)));
    assertThat(read("t timestamp")).containsExactly("\"2000-01-01 21:00:00.000000001\"");
  }

  @Test
  void readsListsOfOlderWriters() throws IOException {
    write(
        "optional group a (LIST) { repeated int32 array; } optional group e (LIST) { repeated int32 array; }",
        Map.of(),
        row -> {
          row.addGroup("a").append("array", 1).append("array", 2);
          row.addGroup("e");
        });
    assertThat(read("a array<int>; e array<int>")).containsExactly("[1,2]|[]");
  }

  private List<String> read(String columns) {
    TestTable table = over(data, "parquet", columns);
    return tables.read(table);
  }

  private void write(String name, String select) {
    Path file = tables.newFolder().resolve("file");
    tables.run("COPY (" + select + ") TO " + SqlText.string(file.toString()) + " (FORMAT parquet)");
    assertThat(file.toFile().renameTo(data.resolve(name).toFile())).isTrue();
  }

  private void write(String fields, Map<String, String> metadata, Consumer<Group> fill)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(data.resolve("f")))
            .withType(schema)
            .withExtraMetaData(metadata)
            .build()) {
      var row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    }
  }
}
