package dev.skep.engine.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.format.FileRange;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.table.TableFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinesTest {
  @Test
  void rangesGiveEachLineOnceWhereverTheyAreCut(@TempDir Path folder) throws IOException {
    var files = new FileSystems(new TableFixture(folder));
    TableFormat format = TableFormat.of(TableFixture.table("textfile", "s string", "", null));
    var random = new Random(7);
    for (int round = 0; round < 500; round++) {
      var text = new StringBuilder();
      for (int left = random.nextInt(40); left > 0; left--) {
        int length = random.nextInt(30) == 0 ? random.nextInt(200_000) : random.nextInt(12);
        text.append(List.of("\n", "\r", "\r\n", "x".repeat(length)).get(random.nextInt(4)));
      }
      boolean loaded = random.nextBoolean();
      var file =
          new TableFile(
              Files.writeString(folder.resolve("f"), text).toString(),
              text.length(),
              List.of(),
              loaded,
              null);

      List<String> actual = new ArrayList<>();
      for (long start = 0; start < file.size(); ) {
        long end = start + 1 + random.nextLong(file.size() / 3 + 1);
        try (Lines lines = Lines.open(files, format, new FileRange(file, start, end))) {
          while (lines.next()) {
            actual.add(
                new String(lines.bytes(), lines.start(), lines.end() - lines.start(), UTF_8));
          }
        }
        start = end;
      }
      String rows = loaded ? text.toString().stripTrailing() : text.toString();
      assertThat(actual).isEqualTo(rows.lines().toList());
    }
  }
}
