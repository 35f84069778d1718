package dev.skep.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PartitionNamesTest {
  @Test
  void namesAreHives() {
    List<TableColumn> columns =
        List.of(new TableColumn("at", "timestamp", ""), new TableColumn("city", "string", ""));
    assertThat(PartitionNames.name(columns, List.of("2024-01-31 10:00:00", "../Zürich=$1%")))
        .isEqualTo("at=2024-01-31 10%3A00%3A00/city=..%2FZürich%3D$1%25");
  }

  @Test
  void anyValueIsOneFolderAndComesBack() {
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      String value = new String(random.ints(8, 0, 140).toArray(), 0, 8);
      String escaped = PartitionNames.escape(value);
      assertThat(escaped).doesNotContain("/", "=", "\0");
      assertThat(PartitionNames.unescape(escaped)).isEqualTo(value);
    }
  }
}
