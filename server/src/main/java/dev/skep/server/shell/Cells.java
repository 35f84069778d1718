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
