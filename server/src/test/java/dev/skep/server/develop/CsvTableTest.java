package dev.skep.server.develop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTableTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,Full Name\n1,\"Byron, Ada\"\n2,\n",
        "\uFEFFid,Full Name\r\n1,\"Byron, Ada\"\r\n\r\n,\r\n2",
        "id;Full Name;\n1;Byron, Ada;\n2;;\n",
        "People, as of May\n\nid\tFull Name\n1\tByron, Ada\n2\t\n",
        "sep=|\nid | Full Name\n1 | Byron, Ada\n2 |\n",
        "People,\nid,Full Name\n1,\"Byron, Ada\"\n2,\n"
      })
  void readsAFileHoweverItWasSaved(String text) throws IOException {
    CsvTable table = read(text, null);

    assertThat(table.describe()).endsWith("Table input (id int, full_name string)");
    assertThat(table.rows())
        .map(row -> row.cell(0) + "/" + row.cell(1))
        .containsExactly("1/Byron, Ada", "2/");
  }

  @Test
  void givesEachColumnTheNarrowestTypeThatLosesNothing() throws IOException {
    CsvTable table =
        read(
            "5000000000,1.5,TRUE,2024-02-29,2024-02-29 10:00:00,007,2023-02-29\n1,2,false,,,1,\n",
            false);

    assertThat(table.describe())
        .startsWith(
            "Table input (c1 bigint, c2 double, c3 boolean, c4 date, c5 timestamp, c6 string, c7 string)");
  }

  @Test
  void saysWhyFiguresAreText() throws IOException {
    assertThat(read("day;price\n01/02/2024;1\n02/02/2024;1,5\n", null).describe())
        .anyMatch(line -> line.startsWith("Warning: day is text, since line 2"))
        .anyMatch(line -> line.startsWith("Warning: price is text, since line 3"));
  }

  @Test
  void warnsOfUnitsMonthsAndPointsThatMayBeThousands() throws IOException {
    assertThat(
            read("a;b;c;d;e;f\n12 kg;29 Feb 2024;Feb 29, 2024;1.200;1.25;1 High St\n", null)
                .describe())
        .filteredOn(line -> line.startsWith("Warning"))
        .extracting(line -> line.replaceAll("Warning: | is text.*| are read.*", ""))
        .containsExactly("a", "b", "c", "the points in d");
  }

  @Test
  void refusesWhatIsAmbiguous() {
    assertThatThrownBy(() -> read("1,a\n2,b\n", null)).hasMessageContaining("--no-header");
    assertThatThrownBy(() -> read("a,b\n1,2\n1,2,3\n", null)).hasMessageContaining("Line 3");
    assertThatThrownBy(() -> read("a,b\n1,\"2\n", null)).hasMessageContaining("quote");
    assertThatThrownBy(() -> read("\n", null)).hasMessageContaining("empty");
  }

  private CsvTable read(String text, Boolean header) throws IOException {
    return CsvTable.of(CsvFile.read(Files.writeString(folder.resolve("a.csv"), text)), header);
  }
}
