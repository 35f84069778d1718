package dev.skep.server.shell;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;

/** Prints a JSON array with one object to a line. */
final class JsonPrinter {
  private JsonPrinter() {}

  static long print(Cells cells, Output out) throws SQLException, IOException {
    String[] keys = new String[cells.count()];
    Arrays.setAll(keys, column -> quote(new StringBuilder(), cells.label(column)) + ":");
    StringBuilder line = out.line().append('[');
    long count = 0;
    for (; cells.next(); count++) {
      line.append(count == 0 ? "" : ",");
      out.endLine();
      for (int column = 0; column < keys.length; column++) {
        line.append(column == 0 ? '{' : ',').append(keys[column]);
        String text = cells.text(column);
        if (text == null || cells.isBoolean(column) || (cells.isNumber(column) && isFinite(text))) {
          line.append(text);
        } else {
          quote(line, text);
        }
      }
      line.append('}');
    }
    line.append(count == 0 ? "]" : "\n]");
    out.endLine();
    return count;
  }

  private static boolean isFinite(String number) {
    return Character.isDigit(number.charAt(number.length() - 1));
  }

  private static StringBuilder quote(StringBuilder line, String text) {
    JsonStringEncoder.getInstance().quoteAsString(text, line.append('"'));
    return line.append('"');
  }
}
