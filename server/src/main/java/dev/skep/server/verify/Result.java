package dev.skep.server.verify;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one server answered to a query.
 *
 * @param labels without a table's name
 * @param inexact the columns that may hold floating-point numbers
 */
record Result(List<String> labels, BitSet inexact, List<List<String>> rows, Duration time) {
  /** Stands for NULL, and is no value's text. */
  static final String NULL = "\0NULL";

  private static final List<Integer> INEXACT =
      List.of(Types.FLOAT, Types.REAL, Types.DOUBLE, Types.ARRAY, Types.STRUCT, Types.JAVA_OBJECT);

  static Result of(Connection server, String sql, int mostRows) throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = server.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      List<String> labels = new ArrayList<>();
      var inexact = new BitSet();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        labels.add(
            columns.getColumnLabel(column).toLowerCase(Locale.ROOT).replaceFirst(".*\\.", ""));
        inexact.set(column - 1, INEXACT.contains(columns.getColumnType(column)));
      }
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        if (rows.size() == mostRows) {
          throw new SQLException(
              "more than " + mostRows + " rows. Aggregate them, or raise --max-rows");
        }
        String[] cells = new String[labels.size()];
        for (int i = 0; i < cells.length; i++) {
          cells[i] = text(inexact.get(i) ? result.getString(i + 1) : result.getObject(i + 1));
        }
        rows.add(List.of(cells));
      }
      return new Result(labels, inexact, rows, Duration.ofNanos(System.nanoTime() - start));
    }
  }

  private static String text(@Nullable Object value) {
    return switch (value) {
      case null -> NULL;
      case BigDecimal number -> number.stripTrailingZeros().toPlainString();
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      default -> value.toString();
    };
  }
}
