package dev.skep.engine.format.text;

import static dev.skep.engine.table.TableFixture.loaded;
import static dev.skep.engine.table.TableFixture.over;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.table.TableFixture;
import dev.skep.engine.table.TestTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedReaderTest {
  private static final List<String> TYPES =
      List.of(
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "float",
          "double",
          "decimal(4,2)",
          "decimal(18,0)",
          "decimal(18,18)",
          "decimal(30,10)",
          "decimal(38,25)",
          "boolean",
          "string",
          "varchar(3)",
          "char(3)",
          "date",
          "timestamp",
          "array<int>",
          "map<string,date>",
          "struct<a:string,b:double>");
  private static final List<String> VALUES =
      List.of(
          "",
          "\\N",
          "NULL",
          "0",
          "-0",
          "-0.0",
          "127",
          "-128",
          "32768",
          "2147483647",
          "-2147483648",
          "9223372036854775807",
          "-9223372036854775808",
          "999999999999999999",
          "9007199254740993",
          "99.99",
          "99.995",
          "0.1",
          "1e3",
          "NaN",
          "-Infinity",
          "true",
          "FALSE",
          "éa😀 b",
          "a\\,b",
          "2024-02-29",
          "2023-02-29",
          "0001-01-01",
          "0000-01-01",
          "1582-10-10",
          "2024-1-2",
          "2024-02-29 23:59:59",
          "1969-12-31 23:59:59.000000001",
          "2024-01-01 24:00:00",
          "9999-12-31T00:00:00.5",
          "1;2;x",
          "k:2024-01-01;k:;j");
  private static final String NOISE = "0123456789.-+ :,;\\eé";

  private TableFixture tables;
  private Path file;

  @BeforeEach
  void start(@TempDir Path folder) {
    tables = new TableFixture(folder);
    file = folder.resolve("rows");
  }

  @Test
  void agreesWithLazySimpleSerDe() throws Exception {
    var random = new Random(5);
    for (int round = 0; round < 60; round++) {
      int width = 1 + random.nextInt(8);
      var columns = new StringJoiner("; ");
      for (int i = 0; i < width; i++) {
        columns.add("c" + i + " " + pick(random, TYPES));
      }
      List<String> properties =
          new ArrayList<>(
              List.of("field.delim", ",", "collection.delim", ";", "mapkey.delim", ":"));
      for (List<String> option :
          List.of(
              List.of("escape.delim", "\\"),
              List.of("serialization.null.format", pick(random, List.of("", "NULL", "0"))),
              List.of("serialization.last.column.takes.rest", "true"),
              List.of("timestamp.formats", "yyyy-dd-MM HH:mm:ss"))) {
        if (random.nextInt(3) == 0) {
          properties.addAll(option);
        }
      }
      List<String> lines = IntStream.range(0, 600).mapToObj(_ -> line(random, width)).toList();
      TestTable table =
          over(
              Files.write(file, lines),
              "textfile",
              columns.toString(),
              properties.toArray(String[]::new));
      int[] wanted =
          IntStream.range(0, width).filter(i -> i == width / 2 || random.nextBoolean()).toArray();

      List<String> actual = tables.read(table, wanted);
      List<String> expected = asHiveReads(table, lines, wanted);
      assertThat(actual).hasSameSizeAs(expected);
      for (int i = 0; i < lines.size(); i++) {
        assertThat(actual.get(i))
            .as("%s of %s with %s", lines.get(i), columns, properties)
            .isEqualTo(expected.get(i));
      }
    }
  }

  @Test
  void warnsOfValuesThatBecameNull() throws IOException {
    assertThat(tables.read(tables.lines("n int; d date", "1|", "x|\\N", "3|31.01.2024", "4")))
        .hasSize(4);
    assertThat(tables.warnings)
        .singleElement()
        .asString()
        .contains("2 values of db.t", "line 2, column n holds 'x', which is no int");
  }

  @ParameterizedTest
  @ValueSource(strings = {"h\n1\n\n2\nf", "\uFEFFh\r\n1\r\n\r\n2\r\nf\r\n", "h\r1\r\r2\rf\r"})
  void loadedFileGivesTheCleanFilesRows(String text) throws IOException {
    Files.writeString(file, text);
    assertThat(
            tables.read(
                loaded(
                    file,
                    "textfile",
                    "n int",
                    "skip.header.line.count",
                    "1",
                    "skip.footer.line.count",
                    "1")))
        .containsExactly("1", "null", "2");
  }

  @Test
  void emptyLinesAtTheEndOfALoadedFileAreNoRowsButCanBeItsFooter() throws IOException {
    Files.writeString(file, "1\n2\n\n");
    assertThat(tables.read(loaded(file, "textfile", "n int"))).containsExactly("1", "2");
    assertThat(tables.read(loaded(file, "textfile", "n int", "skip.footer.line.count", "1")))
        .containsExactly("1", "2");
  }

  @Test
  void emptyLinesUnderALocationAreRows() throws IOException {
    assertThat(tables.read(over(Files.writeString(file, "\uFEFF1\r\n\r\n"), "textfile", "n int")))
        .containsExactly("1", "null");
  }

  @Test
  void readsZstandard() throws IOException {
    Path compressed =
        Files.write(file.resolveSibling("rows.zst"), Zstd.compress(new byte[] {'7', '\n'}));
    assertThat(tables.read(over(compressed, "textfile", "n int"))).containsExactly("7");
  }

  @Test
  void readsOtherEncodings() throws IOException {
    Files.writeString(file, "é\n", ISO_8859_1);
    assertThat(
            tables.read(
                over(file, "OpenCSVSerde", "s string", "serialization.encoding", "ISO-8859-1")))
        .containsExactly("\"é\"");
    Files.writeString(file, "\uFEFFé\r\n上\r\n", UTF_16LE);
    assertThat(
            tables.read(loaded(file, "textfile", "s string", "serialization.encoding", "UTF-16")))
        .containsExactly("\"é\"", "\"上\"");
  }

  private List<String> asHiveReads(TestTable table, List<String> lines, int[] wanted)
      throws Exception {
    var serDe = new LazySimpleSerDe();
    serDe.initialize(tables.conf(), TableFormat.of(table.table()).properties(), null);
    var inspector = (StructObjectInspector) serDe.getObjectInspector();
    List<String> rows = new ArrayList<>();
    for (String line : lines) {
      Object row = serDe.deserialize(new Text(line));
      var text = new StringJoiner("|");
      for (int position : wanted) {
        StructField field = inspector.getAllStructFieldRefs().get(position);
        text.add(
            TableFixture.json(
                inspector.getStructFieldData(row, field), field.getFieldObjectInspector()));
      }
      rows.add(text.toString());
    }
    return rows;
  }

  private static String line(Random random, int width) {
    var line = new StringJoiner(",");
    for (int left = width + random.nextInt(-1, 2); left > 0; left--) {
      var value = new StringBuilder(random.nextInt(4) == 0 ? number(random) : pick(random, VALUES));
      if (random.nextInt(4) == 0 && value.indexOf("😀") < 0) {
        int at = random.nextInt(value.length() + 1);
        value.replace(
            at,
            at + random.nextInt(2),
            String.valueOf(NOISE.charAt(random.nextInt(NOISE.length()))));
      }
      line.add(value);
    }
    return line.toString();
  }

  private static String number(Random random) {
    return BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
        .toPlainString();
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
