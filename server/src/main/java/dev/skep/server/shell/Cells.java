package dev.skep.server.shell;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The current row of a result, as text. */
final class Cells {
  private final ResultSet result;
  private final String[] labels;
  private final int[] types;

  Cells(ResultSet result) throws SQLException {
    this.result = result;
    ResultSetMetaData columns = result.getMetaData();
    labels = new String[columns.getColumnCount()];
    types = new int[labels.length];
    for (int column = 0; column < labels.length; column++) {
      labels[column] = columns.getColumnLabel(column + 1);
      types[column] = columns.getColumnType(column + 1);
    }
  }

  int count() {
    return labels.length;
  }

  String label(int column) {
    return labels[column];
  }

  boolean next() throws SQLException {
    return result.next();
  }

  /** Binary values are in Base64, as in Hive's text files. */
  @Nullable String text(int column) throws SQLException {
    if (types[column] != Types.BINARY) {
      return result.getString(column + 1);
    }
    byte[] bytes = result.getBytes(column + 1);
    return bytes == null ? null : Base64.getEncoder().encodeToString(bytes);
  }

  /** Appends a number's text, where it can without making a string. False for NULL. */
  boolean appendNumber(int column, StringBuilder line) throws SQLException {
    int start = line.length();
    switch (types[column]) {
      case Types.DOUBLE -> line.append(result.getDouble(column + 1));
      case Types.FLOAT, Types.DECIMAL -> line.append(result.getString(column + 1));
      default -> line.append(result.getLong(column + 1));
    }
    if (result.wasNull()) {
      line.setLength(start);
    }
    return line.length() > start;
  }

  boolean isNumber(int column) {
    return switch (types[column]) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> true;
      case Types.FLOAT, Types.DOUBLE, Types.DECIMAL -> true;
      default -> false;
    };
  }

  boolean isBoolean(int column) {
    return types[column] == Types.BOOLEAN;
  }
}
