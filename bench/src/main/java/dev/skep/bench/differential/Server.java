package dev.skep.bench.differential;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Skep or Hive, behind Hive's JDBC driver. */
record Server(Connection connection) {
  private static final int TIMEOUT_SECONDS = 300;

  void run(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /**
   * The first error, or else the last rows, of statements separated by two semicolons. All of them
   * run, because the last ones tidy up.
   */
  Answer ask(String script) throws SQLException {
    Answer answer = Answer.failure("no rows");
    List<Answer> failures = new ArrayList<>();
    for (String sql : script.split(" ;; ", -1)) {
      try (Statement statement = connection.createStatement()) {
        statement.setQueryTimeout(TIMEOUT_SECONDS);
        if (statement.execute(sql) && !sql.startsWith("SET ")) {
          answer = read(statement.getResultSet());
        }
      } catch (SQLException | IllegalArgumentException e) {
        // The driver throws the latter on a date that java.sql cannot hold.
        if (e.toString().contains("TTransportException")) {
          throw e;
        }
        failures.add(Answer.failure(e.toString().lines().findFirst().orElseThrow()));
      }
    }
    return failures.isEmpty() ? answer : failures.getFirst();
  }

  private static Answer read(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<String> labels = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      String type = columns.getColumnTypeName(i);
      boolean sized = type.equals("decimal") || type.endsWith("char");
      labels.add(columns.getColumnLabel(i));
      types.add(
          sized ? type + "(" + columns.getPrecision(i) + "," + columns.getScale(i) + ")" : type);
    }
    List<List<String>> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int i = 1; i <= types.size(); i++) {
        row.add(
            result.getObject(i) instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : requireNonNullElse(result.getString(i), Answer.NULL));
      }
      rows.add(row);
    }
    return new Answer(labels, types, rows, "");
  }
}
