package dev.skep.server.shell;

import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Prints CSV or TSV, in which NULL, the empty string and every other value stay distinct. */
final class DelimitedPrinter {
  private final Cells cells;
  private final Output out;
  private final boolean csv;
  private final boolean raw;
  private long guarded;

  /** Unless {@code raw}, text that a spreadsheet would run as a formula gets a leading quote. */
  DelimitedPrinter(Cells cells, Output out, Format format, boolean raw) {
    this.cells = cells;
    this.out = out;
    this.csv = format == Format.CSV;
    this.raw = raw;
  }

  long print(boolean header) throws SQLException, IOException {
    if (header) {
      for (int column = 0; column < cells.count(); column++) {
        appendText(startCell(column), cells.label(column));
      }
      out.endLine();
    }
    long count = 0;
    for (; cells.next(); count++) {
      for (int column = 0; column < cells.count(); column++) {
        StringBuilder line = startCell(column);
        if (!cells.isNumber(column)) {
          appendText(line, cells.text(column));
        } else if (!cells.appendNumber(column, line)) {
          appendText(line, null);
        }
      }
      out.endLine();
    }
    return count;
  }

  /** How many cells were given a leading quote. */
  long guarded() {
    return guarded;
  }

  private StringBuilder startCell(int column) {
    return column == 0 ? out.line() : out.line().append(csv ? ',' : '\t');
  }

  private void appendText(StringBuilder line, @Nullable String text) {
    if (text == null) {
      line.append(csv ? "" : "\\N");
    } else if (csv) {
      Spreadsheets.appendCsv(line, guard(text));
    } else {
      appendTsv(line, guard(text));
    }
  }

  private String guard(String text) {
    if (raw || !Spreadsheets.isFormula(text)) {
      return text;
    }
    guarded++;
    return "'" + text;
  }

  private static void appendTsv(StringBuilder line, String text) {
    // A spreadsheet would drop a leading double quote, and run what follows it.
    line.append(text.startsWith("\"") ? "\\" : "");
    line.append(
        Spreadsheets.holds(text, '\\', '\\', '\\')
            ? text.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
            : text);
  }
}
