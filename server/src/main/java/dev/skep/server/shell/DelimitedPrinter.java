package dev.skep.server.shell;

import java.io.IOException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints CSV or TSV, in which NULL, the empty string and every other value stay distinct. */
final class DelimitedPrinter {
  /**
   * What makes a spreadsheet evaluate a cell. Quotes before it count, so that one can be removed.
   */
  private static final Pattern FORMULA =
      Pattern.compile("(?![+-]\\d+(?:\\.\\d+)?\\z|-\\z)'*[=+\\-@\\t\\r]");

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
        cell(column, cells.label(column), false);
      }
      out.endLine();
    }
    long count = 0;
    for (; cells.next(); count++) {
      for (int column = 0; column < cells.count(); column++) {
        cell(column, cells.text(column), cells.isNumber(column));
      }
      out.endLine();
    }
    return count;
  }

  /** How many cells were given a leading quote. */
  long guarded() {
    return guarded;
  }

  private void cell(int column, @Nullable String text, boolean number) {
    StringBuilder line = out.line();
    if (column > 0) {
      line.append(csv ? ',' : '\t');
    }
    if (text == null) {
      line.append(csv ? "" : "\\N");
    } else if (number) {
      line.append(text);
    } else if (csv) {
      appendCsv(line, guard(text));
    } else {
      appendTsv(line, guard(text));
    }
  }

  private String guard(String text) {
    if (raw
        || text.isEmpty()
        || Character.isLetterOrDigit(text.charAt(0))
        || !FORMULA.matcher(text).lookingAt()) {
      return text;
    }
    guarded++;
    return "'" + text;
  }

  private static void appendCsv(StringBuilder line, String text) {
    // Spreadsheets in many countries split at semicolons too.
    if (text.isEmpty() || holds(text, ',', '"', ';')) {
      line.append('"').append(text.replace("\"", "\"\"")).append('"');
    } else {
      line.append(text);
    }
  }

  private static void appendTsv(StringBuilder line, String text) {
    // A spreadsheet would drop a leading double quote, and run what follows it.
    line.append(text.startsWith("\"") ? "\\" : "");
    line.append(
        holds(text, '\\', '\\', '\\')
            ? text.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
            : text);
  }

  /** Whether the text has a control character or one of these. */
  private static boolean holds(String text, char first, char second, char third) {
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c < ' ' || c == first || c == second || c == third) {
        return true;
      }
    }
    return false;
  }
}
