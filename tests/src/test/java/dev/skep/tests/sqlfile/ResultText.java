package dev.skep.tests.sqlfile;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** A result as the lines of a {@code query} step: the columns' types, and then the rows. */
final class ResultText {
  private static final MathContext DOUBLE_DIGITS = new MathContext(11);

  private ResultText() {}

  static List<String> of(ResultSet result, boolean labels, boolean ordered) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<String> header = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      header.add((labels ? columns.getColumnLabel(column) + ":" : "") + type(columns, column));
    }
    List<String> lines = new ArrayList<>();
    while (result.next()) {
      String[] cells = new String[header.size()];
      for (int index = 0; index < cells.length; index++) {
        cells[index] = cell(result.getObject(index + 1));
      }
      lines.add(String.join(" | ", cells));
    }
    if (!ordered) {
      Collections.sort(lines);
    }
    lines.addFirst(String.join(" | ", header));
    return lines;
  }

  private static String type(ResultSetMetaData columns, int column) throws SQLException {
    return columns.getColumnType(column) == Types.DECIMAL
        ? "decimal(%d,%d)".formatted(columns.getPrecision(column), columns.getScale(column))
        : columns.getColumnTypeName(column).toLowerCase(Locale.ROOT);
  }

  private static String cell(Object value) {
    return switch (value) {
      case null -> "NULL";
      case String text -> quoted(text);
      case Double number when Double.isFinite(number) ->
          String.valueOf(new BigDecimal(number, DOUBLE_DIGITS).doubleValue());
      case BigDecimal number -> number.stripTrailingZeros().toPlainString();
      case Timestamp time -> time.toLocalDateTime().toString();
      case byte[] bytes -> "0x" + HexFormat.of().formatHex(bytes);
      default -> value.toString();
    };
  }

  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int at = 0; at < text.length(); at++) {
      int special = "\\\n\r\t\0".indexOf(text.charAt(at));
      if (special < 0) {
        quoted.append(text.charAt(at));
      } else {
        quoted.append('\\').append("\\nrt0".charAt(special));
      }
    }
    return quoted.append('\'').toString();
  }
}
