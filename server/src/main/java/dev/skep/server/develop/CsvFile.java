package dev.skep.server.develop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** The cells of a CSV file, whatever its separator, without its empty rows. */
record CsvFile(Path path, List<Row> rows) {
  private static final long MOST_MEGABYTES = 64;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int SAMPLE_ROWS = 200;

  /** A row that is not empty, and the line on which it ends. */
  record Row(long line, List<String> cells) {
    /** How many cells it has, up to the last that is not empty. */
    int width() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }

    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }
  }

  static CsvFile read(Path path) throws IOException {
    JarEntry.requireFiles(List.of(path));
    if (Files.size(path) > MOST_MEGABYTES << 20) {
      throw new IOException(
          "%s is larger than the %d MB that a preview reads".formatted(path, MOST_MEGABYTES));
    }
    List<Row> rows = new ArrayList<>();
    try {
      String text = Files.readString(path).replaceFirst("^\uFEFF", "");
      char separator =
          SEPARATORS.stream().max(Comparator.comparingLong(each -> fit(text, each))).orElseThrow();
      parse(text, separator, Integer.MAX_VALUE, rows);
    } catch (CharacterCodingException e) {
      throw new IOException(path + " is not UTF-8 text; save it as CSV in UTF-8", e);
    } catch (UncheckedIOException e) {
      throw new IOException(path + " has a misplaced quote: " + e.getMessage(), e);
    }
    if (rows.isEmpty()) {
      throw new IOException(path + " is empty");
    }
    return new CsvFile(path, rows);
  }

  /** How many rows a separator cuts into the same number of cells, if that is its usual effect. */
  private static long fit(String text, char separator) {
    List<Row> sample = new ArrayList<>();
    try {
      parse(text, separator, SAMPLE_ROWS, sample);
    } catch (IOException | UncheckedIOException _) {
      // The rows before the fault still count, and the real reading reports it.
    }
    return sample.stream()
        .map(row -> row.cells().size())
        .filter(size -> size > 1)
        .collect(Collectors.groupingBy(size -> size, Collectors.counting()))
        .values()
        .stream()
        .filter(count -> count > 1 || sample.size() <= 2)
        .max(Comparator.naturalOrder())
        .orElse(0L);
  }

  private static void parse(String text, char separator, int most, List<Row> rows)
      throws IOException {
    CSVFormat format =
        CSVFormat.DEFAULT.builder().setDelimiter(separator).setIgnoreSurroundingSpaces(true).get();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {
        Row row = new Row(parser.getCurrentLineNumber(), record.toList());
        if (row.width() > 0 && rows.add(row) && rows.size() == most) {
          return;
        }
      }
    }
  }
}
