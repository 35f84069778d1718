package dev.skep.engine.table;

import static dev.skep.engine.table.TableFixture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After an ALTER, a managed table's files read as files of its declared format do. */
class SchemaChangeTest {
  private static final String BEFORE =
      "a int; b float; s struct<x:int,y:int>; m map<int,array<int>>";
  private static final String ROW = "1|1.5|2\0023|4\0035";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          textfile # a bigint; b double; s struct<x:int,y:int,z:int>  # 1|1.5|{"x":2,"y":3,"z":null}
          textfile # b string; a decimal(3,1); s struct<y:int,x:int>  # "1"|1.5|{"y":2,"x":3}
          orc      # x string; y double; s struct<y:int,x:bigint>     # "1"|1.5|{"y":3,"x":2}
          parquet  # b double; a bigint; s struct<y:int,z:int>; c int # 1.5|1|{"y":3,"z":null}|null
          parquet  # m map<bigint,array<decimal(3,1)>>                # {4:[5]}
          """)
  void oldFilesFollowTheFormatsRules(String format, String after, String expected)
      throws IOException {
    var tables = new TableFixture(folder);
    assertThat(readAs(tables, format, null, after)).containsExactly(expected);
    assertThat(readAs(tables, format, tables.newFolder(), after)).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
    orc      # a double; b string; c string # 0.2199999988079071|"0.2199999988079071"|"x"
    textfile # a double; b string; c string # 0.22|"0.22"|"x  "
    """)
  void floatsAndPaddingChangeAsInTheFormat(String format, String after, String expected)
      throws IOException {
    var tables = new TableFixture(folder);
    String before = "a float; b float; c char(3)";
    for (Path location : Arrays.asList(tables.newFolder(), null)) {
      TestTable written =
          tables.insert(table(format, before, "", location), tables.lines(before, "0.22|0.22|x"));
      assertThat(tables.read(written.describedAs(table(format, after, "", location))))
          .containsExactly(expected);
    }
  }

  @Test
  void valuesThatCannotBeConvertedAreNamed() {
    assertThatThrownBy(() -> readAs(new TableFixture(folder), "orc", null, "a array<int>"))
        .hasMessageContaining("db.t holds values of type int that cannot be read as array<int>");
  }

  @Test
  void orcValuesThatAreLostInConversionAreCountedOrRefused() throws IOException {
    var tables = new TableFixture(folder);
    Path data = tables.newFolder();
    String columns = "id int; name string";
    tables.insert(table("orc", columns, "", data), tables.lines(columns, "1|x", "2|7", "3|\\N"));
    Path file = data.resolve(data.toFile().list()[0]);

    TestTable numbers = TableFixture.over(data, "orc", "id bigint; name int");
    assertThat(tables.read(numbers)).containsExactly("1|null", "2|7", "3|null");
    assertThat(tables.warnings)
        .singleElement()
        .asString()
        .contains("1 value of db.t", "column name");
    assertThatThrownBy(() -> tables.check(numbers.table(), file))
        .hasMessageContaining("type string that are no int");
    assertThat(tables.read(TableFixture.over(data, "orc", "name string; id int")))
        .contains("\"x\"|1");
    assertThat(
            tables.read(
                TableFixture.over(
                    data,
                    "orc",
                    "name string; id string",
                    "orc.force.positional.evolution",
                    "true")))
        .contains("\"1\"|\"x\"");
  }

  private static List<String> readAs(
      TableFixture tables, String format, Path location, String after) throws IOException {
    TestTable written =
        tables.insert(table(format, BEFORE, "", location), tables.lines(BEFORE, ROW));
    return tables.read(written.describedAs(table(format, after, "", location)));
  }
}
