package dev.skep.engine.load;

import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Lines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Holds the top of a file to what its table declares, where checking each value would not tell. */
final class FirstLines {
  private final TableFormat format;
  private final Dialect dialect;
  private final List<byte[]> lines;
  private final Layout layout;

  private FirstLines(TableFormat format, Dialect dialect, List<byte[]> lines) {
    this.format = format;
    this.dialect = dialect;
    this.lines = lines;
    this.layout =
        Layout.of(format, rows(dialect), dialect.isHivesOwn() || LoadCheck.isLenient(format));
  }

  static FirstLines read(FileSystems files, TableFormat format, Dialect dialect, TableFile file)
      throws IOException {
    Map<String, String> settings = new HashMap<>(format.settings());
    settings.keySet().removeIf(key -> key.startsWith("skip."));
    List<byte[]> sample = new ArrayList<>();
    try (Lines lines =
        Lines.open(
            files,
            new TableFormat(format.name(), format.storage(), format.columns(), settings),
            file)) {
      while (sample.size() - Layout.TOP_ROWS < format.headerLines() && lines.next()) {
        sample.add(Arrays.copyOfRange(lines.bytes(), lines.start(), lines.end()));
      }
      int footer = lines.next() ? 0 : Math.min(format.footerLines(), sample.size());
      return new FirstLines(format, dialect, sample.subList(0, sample.size() - footer));
    }
  }

  int usualWidth() {
    return layout.usualWidth();
  }

  /** The table's, unless that gives too few fields and another does better. */
  char separator() {
    int width = usualWidth();
    int columns = format.columns().size();
    // Colons and blanks also occur within values, so they must give exactly the table's columns.
    IntStream exact =
        (Dialect.SEPARATORS + (width == 1 ? ": " : ""))
            .chars()
            .filter(other -> width(other) == columns);
    IntStream wider = Dialect.SEPARATORS.chars().filter(other -> width == 1 && width(other) > 1);
    return (char)
        (width >= columns
            ? dialect.separator()
            : IntStream.concat(exact, wider).findFirst().orElse(dialect.separator()));
  }

  Optional<Problem> problem() {
    long line = format.headerLines() + 1L;
    char separator = separator();
    if (separator != (char) dialect.separator()) {
      return Optional.of(
          new Problem(
              line,
              "has %d fields separated by %s, and the table has %d separated by %s"
                  .formatted(
                      width(separator),
                      Problem.quote(Character.toString(separator)),
                      format.columns().size(),
                      Problem.quote(Character.toString(dialect.separator() & 0xFF))),
              "Declare the file's columns, and its separator with FIELDS TERMINATED BY."));
    }
    // Hive reads some numbers and dates after a blank, but leaves that blank in strings.
    List<Row> data = layout.data();
    if (Layout.isPadded(data)
        && IntStream.range(1, format.columns().size())
            .anyMatch(i -> Layout.isTyped(format, i) && data.getFirst().cell(i).startsWith(" "))) {
      return Optional.of(new Problem(line, "has blanks after its separators", "Remove them."));
    }
    return layout.undeclared();
  }

  /** A warning, if the declared header looks like a row. */
  Optional<String> skippedRow() {
    return Optional.ofNullable(layout.header())
        .filter(
            row ->
                row.cells().size() == format.columns().size()
                    && row.cells().stream().anyMatch(Layout::isFigure))
        .map(
            row ->
                "line "
                    + row.line()
                    + " looks like a row, but '"
                    + Layout.HEADER_LINES
                    + "' skips it.");
  }

  private int width(int separator) {
    List<Row> rows =
        rows(Dialect.csv((char) separator)).stream()
            .skip(format.headerLines())
            .filter(row -> row.filled() > 0)
            .toList();
    return Layout.usualWidth(rows, format.columns().size());
  }

  private List<Row> rows(Dialect candidate) {
    Cells cells = new Cells(candidate);
    return IntStream.range(0, lines.size())
        .mapToObj(i -> cells.split(lines.get(i), 0, lines.get(i).length).row(i + 1L))
        .toList();
  }
}
