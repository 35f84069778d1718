package dev.skep.engine.load;

import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Lines;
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
          return Problem.value(format.name(), format.columns().get(column), cells.text(column));
        }
        tally.nulls.increment();
      }
    }
    return null;
  }

  private @Nullable Problem layoutProblem() {
    if (cells.isUnfinished()) {
      return Problem.of("ends within quotes", "Close the quote.");
    }
    for (int field = 0; refusesQuotes && field < cells.count(); field++) {
      if (cells.start(field) < cells.end(field)
          && cells.bytes()[cells.start(field)] == '"'
          && isQuoted(cells.text(field))) {
        return Problem.of(
            "has the quoted field " + Problem.quote(cells.text(field)),
            "Delimited text knows no quotes.");
      }
    }
    if (lenient || values.length == 1) {
      return null;
    }
    boolean isOdd =
        !cells.isEmptyFrom(Math.max(values.length, usualWidth))
            || (!dialect.isHivesOwn()
                && (cells.isEmptyFrom(0) || (cells.count() == 1 && usualWidth > 1)));
    return isOdd
        ? Problem.of(
            cells.isEmptyFrom(0)
                ? "is empty"
                : "has %d fields where the other lines have %d"
                    .formatted(cells.count(), usualWidth),
            "Correct or remove the line. " + LoadCheck.allowNulls(format.name()))
        : null;
  }

  /** Whether a field opens a quote that closes at its end, or in a later field. */
  static boolean isQuoted(String field) {
    return field.length() > 1
        && field.startsWith("\"")
        && (field.endsWith("\"")
            || field.replace("\\\"", "").substring(1).replace("\"\"", "").indexOf('"') < 0);
  }
}
