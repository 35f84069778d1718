package dev.skep.engine.format.serde;

import static dev.skep.engine.table.TableFixture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.table.TableFixture;
import dev.skep.engine.table.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextGuardTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          textfile          # string        # a,b        # field.delim ,                      # column v holds the delimiter ','
          textfile          # string        # a\\nb      # field.delim ,                      # serialization.escape.crlf
          textfile          # string        # a\\rb      # escape.delim \\                    # serialization.escape.crlf
          textfile          # date          # 2024-01-01 # field.delim - escape.delim \\      # Choose another delimiter
          textfile          # array<string> # a;b        # collection.delim ;                 # holds the delimiter ';'
          textfile          # map<string,int> # a:b      # mapkey.delim :                     # holds the delimiter ':'
          textfile          # string        # 上         # serialization.encoding ISO-8859-1  # the encoding ISO-8859-1
          sequencefile      # string        # a,b        # field.delim ,                      # ESCAPED BY
          OpenCSVSerde      # string        # a\\nb      # separatorChar ,                    # line break
          OpenCSVSerde      # string        # a\\\\b     # separatorChar ,                    # escapeChar
          MultiDelimitSerDe # string        # a::b       # field.delim ::                     # field.delim
          MultiDelimitSerDe # binary        # AP8        # field.delim ::                     # read back as another
          rcfile            # varchar(3)    # ``         # none none                          # column v has an empty value
          rcfile            # binary        # ``         # none none                          # column v has an empty value
          avro              # timestamp     # 2024-01-01 00:00:00.1234 # none none            # only milliseconds
          avro              # array<timestamp> # 2024-01-01 00:00:00.1234 # none none         # only milliseconds
          """)
  void refusesWhatWouldReadBackAsAnother(
      String format, String type, String value, String properties, String advice) {
    assertThatThrownBy(() -> copy(format, type, value, properties)).hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          textfile     # string        # a,b\\r\\n\\\\ # field.delim , escape.delim \\ serialization.escape.crlf true
          textfile     # string        # a;b:c      # collection.delim ; mapkey.delim :
          textfile     # array<string> # a:b        # mapkey.delim :
          textfile     # string        # é          # serialization.encoding ISO-8859-1
          textfile     # string        # a          # skip.header.line.count 2 skip.footer.line.count 1
          sequencefile # string        # a\\nb      # field.delim ,
          jsonfile     # string        # a\\nb      # none none
          jsonfile     # decimal(38,20) # 123456789012345678.12345678901234567891 # none none
          avro         # timestamp     # 2024-01-01 00:00:00.123 # none none
          OpenCSVSerde # string        # \\N        # none none
          OpenCSVSerde # string        # \\N        # escapeChar \\ separatorChar ; quoteChar '
          OpenCSVSerde # string        # ``         # none none
          OpenCSVSerde # string        # a,"b"      # skip.header.line.count 1
          OpenCSVSerde # string        # a\\\\b,"c" # escapeChar \\
          """)
  void writesWhatReadsBackTheSame(String format, String type, String value, String properties)
      throws IOException {
    copy(format, type, value, properties);
  }

  private void copy(String format, String type, String value, String properties)
      throws IOException {
    var tables = new TableFixture(folder);
    String columns = "v " + type + "; last string";
    TestTable source = tables.lines(columns, value + "|z");
    TestTable written =
        tables.insert(
            table(format, columns, "", tables.newFolder(), properties.split(" ")), source);
    assertThat(tables.read(written)).hasSize(1).isEqualTo(tables.read(source));
  }

  @Test
  void onlyAFullyQuotedLineOfCsvHasNulls() throws IOException {
    Path file = Files.writeString(folder.resolve("rows"), "a,,c\n\"a\"\",\",,\"\"\n,\"b\",\n");
    assertThat(
            new TableFixture(folder)
                .read(TableFixture.over(file, "OpenCSVSerde", "a string; b string; c string")))
        .containsExactly("\"a\"|\"\"|\"c\"", "\"a\\\",\"|null|\"\"", "null|\"b\"|null");
  }

  @Test
  void jsonNumbersThatDoNotFitAreNullAndCounted() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("rows"),
            """
   {"i": 4294967297, "d": "many", "s": {"a": [300, 100.0]}, "m": {"k": "x"}}
   {"i": "7", "d": 1e3, "s": {"a": [""]}, "m": {"k": 1.25}}
   """);
    var tables = new TableFixture(folder);
    assertThat(
            tables.read(
                TableFixture.over(
                    file,
                    "jsonfile",
                    "i int; d double; s struct<a:array<tinyint>>; m map<string,decimal(3,2)>")))
        .containsExactly(
            "null|null|{\"a\":[null,100]}|{\"k\":null}", "7|1000.0|{\"a\":[null]}|{\"k\":1.25}");
    assertThat(tables.warnings)
        .singleElement()
        .asString()
        .contains("4 values", "'4294967297', which is no int");
  }
}
