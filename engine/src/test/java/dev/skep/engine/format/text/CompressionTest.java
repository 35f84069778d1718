package dev.skep.engine.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.table.TableFixture;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompressionTest {
  @ParameterizedTest
  @CsvSource({
    "GZ, gz",
    "bz2, bzip2",
    "deflate, deflate",
    "lz4, lz4-framed",
    "snappy, snappy-framed",
    "xz, xz",
    "zst, zstd"
  })
  void readsEveryStreamAndMissesNoEnd(String suffix, String codec, @TempDir Path folder)
      throws Exception {
    var bytes = new ByteArrayOutputStream();
    for (String text : List.of("a\nb\n", "c\nd\n")) {
      try (OutputStream out =
          new CompressorStreamFactory().createCompressorOutputStream(codec, bytes)) {
        out.write(text.getBytes(UTF_8));
      }
    }
    var tables = new TableFixture(folder);
    Path file = Files.write(folder.resolve("rows." + suffix), bytes.toByteArray());
    assertThat(tables.read(TableFixture.over(file, "textfile", "s string")))
        .containsExactly("\"a\"", "\"b\"", "\"c\"", "\"d\"");

    Files.write(file, Arrays.copyOf(bytes.toByteArray(), bytes.size() - 5));
    assertThatThrownBy(() -> tables.read(TableFixture.over(file, "textfile", "s string")))
        .hasMessageContaining(file.toString());
  }
}
