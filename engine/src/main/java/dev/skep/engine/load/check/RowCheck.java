package dev.skep.engine.load.check;

import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Lines;
import dev.skep.model.TableColumn;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Holds each line of delimited text or CSV to the table's columns. For one thread. */
final class RowCheck implements LineScan.Check {
  /** What is loaded as Hive would load it, but is worth a warning. Shared between threads. */
  static final class Tally {
    private final LongAdder shortLines = new LongAdder();
    private final LongAdder longLines = new LongAdder();
    private final LongAdder nulls = new LongAdder();

    void report(TableFormat format, Consumer<String> warn) {
      int columns = format.columns().size();
      if (shortLines.sum() > 0) {
        warn.accept(
            "%d lines have fewer fields than the table's %d columns; the rest are NULL."
                .formatted(shortLines.sum(), columns));
      }
      if (longLines.sum() > 0) {
        warn.accept(
            "%d lines have more fields than the table's %d columns; the rest are not read."
                .formatted(longLines.sum(), columns));
      }
      if (nulls.sum() > 0) {
        warn.accept(
            nulls.sum()
                + " values do not parse as their column's type, and are NULL or cut short.");
      }
    }
  }

  private final TableFormat format;
  private final Dialect dialect;
  private final int usualWidth;
  private final Tally tally;
  private final Cells cells;
  private final ValueCheck[] values;
  private final boolean lenient;
  private final boolean refusesQuotes;

  RowCheck(TableFormat format, Configuration conf, Dialect dialect, int usualWidth, Tally tally) {
    this.format = format;
    this.dialect = dialect;
    this.usualWidth = usualWidth;
    this.tally = tally;
    this.cells = new Cells(dialect);
    this.values =
        format.columns().stream()
            .map(column -> new ValueCheck(format, conf, column))
            .toArray(ValueCheck[]::new);
    this.lenient = LoadCheck.isLenient(format);
    this.refusesQuotes = !dialect.hasQuotes() && !dialect.isHivesOwn() && values.length > 1;
  }

  @Override
  public @Nullable Problem problem(Lines line) {
    cells.split(line.bytes(), line.start(), line.end());
    Problem problem = layoutProblem();
    if (problem != null) {
      return problem;
    }
    if (cells.count() < values.length) {
      tally.shortLines.increment();
    } else if (!cells.isEmptyFrom(values.length)) {
      tally.longLines.increment();
    }
    for (int column = 0; column < Math.min(values.length, cells.count()); column++) {
      if (!values[column].accepts(cells.bytes(), cells.start(column), cells.end(column))) {
        if (!lenient) {
          return valueProblem(column, line.number() == format.headerLines() + 1);
        }
        tally.nulls.increment();
      }
    }
    return null;
  }

  private @Nullable Problem layoutProblem() {
    if (cells.isUnfinished()) {
      return Problem.of(
          "ends within quotes: a value holds a line break, or a quote is not closed",
          "Each row must be one line. Replace the line breaks within values, or load the data as JSON or Parquet.");
    }
    for (int field = 0; refusesQuotes && field < cells.count(); field++) {
      if (isQuoted(field)) {
        return Problem.of(
            "has the quoted field "
                + Problem.quote(cells.text(field))
                + ", but delimited text knows no quotes",
            "Create the table with ROW FORMAT SERDE '%s' WITH SERDEPROPERTIES ('separatorChar'=%s). %s"
                .formatted(Dialect.CSV_SERDE, dialect.quotedSeparator(), asItIs()));
      }
    }
    if (lenient) {
      return null;
    }
    if (values.length > 1 && cells.isEmptyFrom(0) && !dialect.isHivesOwn()) {
      return Problem.of(
          "is empty, and would be a row without values",
          "Remove it. " + LoadCheck.allowNulls(format.name()));
    }
    if (!cells.isEmptyFrom(Math.max(values.length, usualWidth)) && values.length > 1) {
      return Problem.of(
          "has %d fields where the other lines have %d, so a value holds the separator %s"
              .formatted(cells.count(), usualWidth, dialect.quotedSeparator()),
          dialect.hasQuotes()
              ? "Put the value in quotes."
              : "Escape it, and declare FIELDS TERMINATED BY %s ESCAPED BY '\\\\'. %s"
                  .formatted(dialect.quotedSeparator(), asItIs()));
    }
    if (cells.count() == 1
        && usualWidth > 1
        && values.length > 1
        && values[0].isText()
        && !dialect.isHivesOwn()) {
      return Problem.of(
          "is a note or has another separator, since it is a single field: "
              + Problem.quote(cells.text(0)),
          "Correct or remove it. " + LoadCheck.allowNulls(format.name()));
    }
    return null;
  }

  /** Whether it opens a quote that closes at its end, or in a later field. */
  private boolean isQuoted(int field) {
    byte[] bytes = cells.bytes();
    int start = cells.start(field);
    int end = cells.end(field);
    if (end - start < 2 || bytes[start] != '"') {
      return false;
    }
    boolean open = false;
    for (int at = start; at < end; at++) {
      open ^= bytes[at] == '"';
    }
    return open || bytes[end - 1] == '"';
  }

  private Problem valueProblem(int position, boolean firstRow) {
    TableColumn column = format.columns().get(position);
    String text = cells.text(position);
    return Problem.of(
            "has %s for column %s, which is no valid %s"
                .formatted(Problem.quote(text), column.name(), column.type()),
            advice(column.type().name(), text) + " " + LoadCheck.allowNulls(format.name()))
        .withAdvice(
            firstRow && text.matches("\\p{L}.*")
                ? "If it is a header or a title, skip it: "
                    + LoadCheck.setProperty(
                        format.name(), "skip.header.line.count", format.headerLines() + 1)
                    + "."
                : null);
  }

  private static String advice(String type, String text) {
    if (text.matches("(?i)null|n/?a|#n/a|none|nil|-")) {
      return "If that stands for NULL, declare NULL DEFINED AS " + Problem.quote(text) + ".";
    }
    String spelling =
        !text.equals(text.strip())
            ? "Remove the blanks around it"
            : type.equals("date")
                ? "Write dates as 2024-01-31"
                : type.startsWith("timestamp")
                    ? "Write timestamps as 2024-01-31 10:00:00, or give their pattern in the SerDe property 'timestamp.formats'"
                    : type.equals("boolean")
                        ? "Write true or false"
                        : type.contains("<")
                            ? "Check COLLECTION ITEMS TERMINATED BY and MAP KEYS TERMINATED BY"
                            : "Write numbers as 1234"
                                + (type.endsWith("int") ? "" : ".5")
                                + ", within the type's range";
    return spelling + ", or declare the column as string and convert it in a query.";
  }

  private String asItIs() {
    return "To load the file as it is: "
        + LoadCheck.setProperty(format.name(), LoadCheck.ENABLED, false);
  }
}
