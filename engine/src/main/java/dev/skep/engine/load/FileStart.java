package dev.skep.engine.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Compression;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;

/**
 * What a file's first bytes tell of its format and encoding.
 *
 * @param head the bytes, one to a character
 */
record FileStart(String head) {
  private static final int BYTES = 64 << 10;

  private static final Map<String, String> FORMATS =
      Map.of(
          "PAR1", "PARQUET", "ORC", "ORC", "Obj\1", "AVRO", "SEQ", "SEQUENCEFILE", "RCF", "RCFILE");

  private static final Map<String, String> PACKAGES =
      Map.of(
          "PK\3\4", "a zip archive or a spreadsheet. Unpack it, or save it as CSV",
          "\320\317\21\340", "a spreadsheet. Save it as CSV",
          "\37\213", "compressed with gzip, so its name must end in .gz",
          "(\265/\375", "compressed with zstd, so its name must end in .zst",
          "BZh", "compressed with bzip2, so its name must end in .bz2");

  static FileStart read(FileSystems files, TableFile file) throws IOException {
    try (InputStream raw = files.open(file, 0);
        InputStream in = Compression.of(file).decompress(raw, files.conf())) {
      return new FileStart(new String(in.readNBytes(BYTES), ISO_8859_1));
    }
  }

  /** For a table that is not text: throws if the file is plainly of another format. */
  void requireFormatOf(TableFormat format) throws IOException {
    String expected =
        format.isParquet() ? "PARQUET" : format.isOrc() ? "ORC" : format.isAvro() ? "AVRO" : "";
    Optional<String> found = match(FORMATS);
    if (!expected.isEmpty() && !found.equals(Optional.of(expected))) {
      throw new IOException(
          "the table is STORED AS %s, and the file is not. Load it into a table that is STORED AS %s, and INSERT from there."
              .formatted(expected, found.orElse("TEXTFILE")));
    }
  }

  /** Throws if the file is plainly no text. */
  void requireText() throws IOException {
    // A line of text may well begin with ORC.
    if (head.indexOf('\0') >= 0 || !isUtf8()) {
      Optional<String> other =
          match(FORMATS)
              .filter(_ -> head.indexOf('\0') >= 0)
              .map(name -> "not text. Load it into a table that is STORED AS " + name)
              .or(() -> match(PACKAGES));
      if (other.isPresent()) {
        throw new IOException("the file is " + other.get() + ".");
      }
    }
  }

  /**
   * Tells if the text has another encoding than the table.
   *
   * @param inFolder whether the table is a folder, whose files are cut into lines before decoding
   */
  Optional<Problem> encodingProblem(TableFormat format, boolean inFolder) {
    Charset declared = format.charset();
    boolean declaredWide = "\n".getBytes(declared).length > 1;
    Optional<String> wide = wideEncoding();
    if (wide.isPresent() && inFolder) {
      return Optional.of(
          Problem.of(
              "is in the encoding " + wide.get() + ", which a table with a folder cannot read",
              "Save the file as UTF-8."));
    }
    if (wide.isPresent() && !declaredWide) {
      return Optional.of(encoding(format, wide.get()));
    }
    boolean plainlyUtf8 =
        isUtf8() && head.indexOf('\0') < 0 && (declaredWide || head.chars().anyMatch(c -> c > 127));
    return plainlyUtf8 && !declared.equals(UTF_8)
        ? Optional.of(encoding(format, "UTF-8"))
        : Optional.empty();
  }

  private static Problem encoding(TableFormat format, String found) {
    return Problem.of(
        "is in the encoding " + found + ", and the table expects " + format.charset(),
        "Declare it: " + LoadCheck.setProperty(format.name(), "serialization.encoding", found));
  }

  Optional<String> wideEncoding() {
    if (head.startsWith("\377\376\0\0") || head.startsWith("\0\0\376\377")) {
      return Optional.of("UTF-32");
    }
    if (head.startsWith("\377\376") || head.startsWith("\376\377")) {
      return Optional.of("UTF-16");
    }
    if (head.matches("(?s)([^\0]\0){4}.*") && head.contains("\n\0")) {
      return Optional.of("UTF-16LE");
    }
    return head.matches("(?s)(\0[^\0]){4}.*") && head.contains("\0\n")
        ? Optional.of("UTF-16BE")
        : Optional.empty();
  }

  /** The last line may have been cut within a character. */
  private boolean isUtf8() {
    int end = head.length() < BYTES ? head.length() : head.lastIndexOf('\n') + 1;
    return Utf8.isWellFormed(head.getBytes(ISO_8859_1), 0, end) && end > 0;
  }

  private Optional<String> match(Map<String, String> bySignature) {
    return bySignature.entrySet().stream()
        .filter(entry -> head.startsWith(entry.getKey()))
        .map(Map.Entry::getValue)
        .findAny();
  }
}
