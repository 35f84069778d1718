package dev.skep.engine.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.format.FileRange;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * The lines of a text file that are rows, in UTF-8: without a byte order mark, a header, a footer,
 * or the empty lines at the end of a loaded file.
 */
public final class Lines implements Closeable {
  private static final int SAMPLE_BYTES = 64 << 10;

  private final LineBuffer buffer;
  private final FileRange range;
  private final Charset lineCharset;
  private final boolean transcodes;
  private long lastNumber = Long.MAX_VALUE;
  private long number;
  private byte[] bytes = {};
  private int start;
  private int end;

  private Lines(FileSystems files, TableFormat format, FileRange range) throws IOException {
    this.range = range;
    TableFile file = range.file();
    Compression compression = Compression.of(file);
    Charset charset = format.charset();
    boolean wide = isWide(file, charset);
    // The line that holds the byte before the range belongs to the range before.
    long offset = Math.max(0, range.start() - 1);
    InputStream in = files.open(file, offset);
    try {
      in = compression.decompress(in, files.conf());
    } catch (IOException e) {
      in.close();
      throw e;
    }
    if (wide) {
      var reader = new InputStreamReader(in, charset);
      in = ReaderInputStream.builder().setReader(reader).setCharset(UTF_8).get();
    }
    buffer = new LineBuffer(in, offset, file.size());
    lineCharset = charset;
    transcodes = !wide && !charset.equals(UTF_8);
  }

  /** Opens a whole file. */
  public static Lines open(FileSystems files, TableFormat format, TableFile file)
      throws IOException {
    return open(files, format, FileRange.whole(file));
  }

  /** Opens one of the ranges that {@link #split} gave. */
  public static Lines open(FileSystems files, TableFormat format, FileRange range)
      throws IOException {
    long lastNumber =
        format.footerLines() == 0
            ? Long.MAX_VALUE
            : count(files, format, range) - format.footerLines();
    var lines = new Lines(files, format, range);
    try {
      lines.skipToRows(format.headerLines());
    } catch (IOException | RuntimeException e) {
      lines.close();
      throw e;
    }
    lines.lastNumber = lastNumber;
    return lines;
  }

  /** The ranges of a file that can be read side by side. */
  public static List<FileRange> split(FileSystems files, TableFormat format, TableFile file)
      throws IOException {
    if (!FileRange.isWorthSplitting(file)
        || format.footerLines() > 0
        || Compression.of(file) != Compression.NONE
        || isWide(file, format.charset())) {
      return List.of(FileRange.whole(file));
    }
    if (format.headerLines() == 0) {
      return FileRange.split(file, 0);
    }
    try (Lines lines = open(files, format, file)) {
      return FileRange.split(file, lines.buffer.nextOffset());
    }
  }

  /** About how many lines a file has, judged by its first; negative if it is compressed. */
  public static long estimate(FileSystems files, TableFormat format, TableFile file)
      throws IOException {
    if (Compression.of(file) != Compression.NONE) {
      return -1;
    }
    try (var lines = new Lines(files, format, new FileRange(file, 0, SAMPLE_BYTES))) {
      return lines.countRest() * file.size() / Math.max(1, lines.buffer.nextOffset());
    }
  }

  /** Moves to the next line, whose bytes are valid until the next call. */
  public boolean next() throws IOException {
    if (number >= lastNumber || buffer.nextOffset() >= range.end() || !buffer.next()) {
      return false;
    }
    if (buffer.start() == buffer.end() && range.file().loaded() && buffer.isRestEmpty()) {
      lastNumber = number;
      return false;
    }
    number++;
    bytes = buffer.bytes();
    start = buffer.start();
    end = buffer.end();
    if (transcodes) {
      bytes = new String(bytes, start, end - start, lineCharset).getBytes(UTF_8);
      start = 0;
      end = bytes.length;
    }
    return true;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** The line's number, counted from 1 at the start of the range, a header included. */
  public long number() {
    return number;
  }

  /** Where the line is, in words. */
  public String place() {
    return range.start() == 0 ? "line " + number : "the line before byte " + buffer.nextOffset();
  }

  @Override
  public void close() throws IOException {
    buffer.close();
  }

  private void skipToRows(int headerLines) throws IOException {
    if (range.start() > 0) {
      buffer.next();
      return;
    }
    buffer.skipByteOrderMark();
    while (number < headerLines && buffer.next()) {
      number++;
    }
  }

  private static long count(FileSystems files, TableFormat format, FileRange range)
      throws IOException {
    try (var lines = new Lines(files, format, range)) {
      // As in Hive, empty lines at the end count towards a footer.
      long count = 0;
      while (lines.buffer.next()) {
        count++;
      }
      return count;
    }
  }

  private long countRest() throws IOException {
    long count = 0;
    while (next()) {
      count++;
    }
    return count;
  }

  /**
   * Whether the line breaks themselves are encoded, as in the UTF-16 that a spreadsheet saves. Hive
   * writes and expects single bytes between lines in any encoding.
   */
  private static boolean isWide(TableFile file, Charset charset) {
    return file.loaded() && !new String(new byte[] {'\n'}, charset).equals("\n");
  }
}
