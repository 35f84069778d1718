package dev.skep.server.shell;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jline.utils.WCWidth;

/** Prints rows in a box for people to read. The first rows set the widths, and the rest stream. */
final class TablePrinter {
  private static final int MEASURED_ROWS = 1000;

  /** A longer value sticks out of its row, and does not widen all the others. */
  private static final int MAX_WIDTH = 200;

  private final Cells cells;
  private final Output out;
  private final int[] widths;

  TablePrinter(Cells cells, Output out) {
    this.cells = cells;
    this.out = out;
    this.widths = new int[cells.count()];
  }

  long print(boolean header) throws SQLException, IOException {
    String[] labels = new String[widths.length];
    Arrays.setAll(labels, column -> printable(cells.label(column)));
    List<String[]> first = new ArrayList<>();
    while (first.size() < MEASURED_ROWS && cells.next()) {
      first.add(row());
    }
    first.forEach(this::measure);
    if (header) {
      measure(labels);
      rule();
      line(labels);
    }
    rule();
    for (String[] row : first) {
      line(row);
    }
    long count = first.size();
    while (count >= MEASURED_ROWS && cells.next()) {
      line(row());
      count++;
    }
    if (count > 0) {
      rule();
    }
    return count;
  }

  /** Text in which nothing can move the cursor or give the terminal orders. */
  static String printable(String text) {
    StringBuilder safe = null;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (Character.isISOControl(c)) {
        safe = safe == null ? new StringBuilder(text.substring(0, at)) : safe;
        safe.append(
            switch (c) {
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              case '\t' -> "\\t";
              default -> "\\x" + HexFormat.of().toHexDigits((byte) c);
            });
      } else if (safe != null) {
        safe.append(c);
      }
    }
    return safe == null ? text : safe.toString();
  }

  private String[] row() throws SQLException {
    String[] row = new String[widths.length];
    for (int column = 0; column < row.length; column++) {
      row[column] = printable(requireNonNullElse(cells.text(column), "NULL"));
    }
    return row;
  }

  private void measure(String[] row) {
    for (int column = 0; column < row.length; column++) {
      widths[column] = Math.max(widths[column], Math.min(width(row[column]), MAX_WIDTH));
    }
  }

  private void rule() throws IOException {
    for (int width : widths) {
      out.line().append('+').repeat('-', width + 2);
    }
    out.line().append('+');
    out.endLine();
  }

  private void line(String[] row) throws IOException {
    StringBuilder line = out.line();
    for (int column = 0; column < row.length; column++) {
      int padding = Math.max(0, widths[column] - width(row[column]));
      int before = cells.isNumber(column) ? padding : 0;
      line.append('|')
          .repeat(' ', before + 1)
          .append(row[column])
          .repeat(' ', padding - before + 1);
    }
    line.append('|');
    out.endLine();
  }

  private static int width(String text) {
    int width = 0;
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      width += point < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(point));
      at += Character.charCount(point);
    }
    return width;
  }
}
