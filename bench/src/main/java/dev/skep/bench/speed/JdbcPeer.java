package dev.skep.bench.speed;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** One connection to Skep or to a HiveServer2, with the settings that its driver comes with. */
final class JdbcPeer implements Peer {

  private final Connection connection;

  JdbcPeer(String url) throws SQLException {
    connection = DriverManager.getConnection(url, "bench", "");
  }

  @Override
  public Answer run(String sql) throws SQLException {
    long start = System.nanoTime();
    long rows = 0;
    double numbers = 0;
    long texts = 0;
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        int columns = result.getMetaData().getColumnCount();
        for (; result.next(); rows++) {
          for (int column = 1; column <= columns; column++) {
            Object value = result.getObject(column);
            if (value instanceof Number number) {
              numbers += number.doubleValue();
            } else if (value != null) {
              texts += value.toString().hashCode();
            }
          }
        }
      }
    }
    return new Answer(System.nanoTime() - start, rows, numbers, texts);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
