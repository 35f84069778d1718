package dev.skep.tests;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Shorthands for JDBC. */
public final class Sql {
  private Sql() {}

  public static void run(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Each row as its cells' strings, joined by {@code " | "}. */
  public static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  /** Reads the result to its end, and closes it. */
  public static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      int count = result.getMetaData().getColumnCount();
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= count; column++) {
          cells.add(requireNonNullElse(result.getString(column), "NULL"));
        }
        rows.add(String.join(" | ", cells));
      }
      return rows;
    }
  }

  /** The only row of a query. */
  public static String row(Connection connection, String sql) throws SQLException {
    List<String> rows = rows(connection, sql);
    assertThat(rows).as(sql).hasSize(1);
    return rows.getFirst();
  }
}
