package dev.skep.bench.soak;

import dev.skep.bench.ScratchServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** One connection of the soak. A tenth of its statements misbehave. */
final class Client implements Runnable {
  static final int ROWS = 10_000;
  private static final int USERS = 4;
  private static final int LONGEST_PAUSE_MS = 10_000;

  /**
   * @param error a part of the message that it must fail with; empty if it must succeed
   */
  private record Mischief(String how, String error) {}

  private static final List<Mischief> MISCHIEF =
      List.of(
          new Mischief("exit", "exit with code 3"),
          new Mischief("halt", "exit with code 4"),
          new Mischief("hoard", "out of memory"),
          new Mischief("recurse", "StackOverflowError"),
          new Mischief("throw", "thrown on purpose"),
          new Mischief("spin", "timed out"),
          new Mischief("thread", ""),
          new Mischief("flood", ""));

  private final ScratchServer server;
  private final int number;
  private final Instant end;
  private final Tally tally;
  private final Random random;

  Client(ScratchServer server, int number, Instant end, Tally tally) {
    this.server = server;
    this.number = number;
    this.end = end;
    this.tally = tally;
    this.random = new Random(number);
  }

  @Override
  public void run() {
    try (Connection connection = server.connect(number % 2 == 0, "user" + number / 2 % USERS)) {
      // Half of the users bring their own jar, and so need workers of their own.
      String function =
          number / 2 % USERS < USERS / 2 ? "shared_act" : createOwnFunction(connection);
      while (Instant.now().isBefore(end)) {
        Thread.sleep(random.nextInt(LONGEST_PAUSE_MS));
        step(connection, function);
      }
    } catch (SQLException | InterruptedException e) {
      tally.fault("connection " + number + " broke: " + e);
    }
  }

  private String createOwnFunction(Connection connection) throws SQLException {
    String sql = "CREATE OR REPLACE TEMPORARY FUNCTION own_act AS 'Act'";
    try (Statement statement = connection.createStatement()) {
      statement.execute("ADD JAR " + server.functionJar());
      statement.execute(sql);
      return "own_act";
    } catch (SQLException e) {
      if (!wasKilled(e)) {
        throw e;
      }
      return createOwnFunction(connection);
    }
  }

  private void step(Connection connection, String function) {
    long n = random.nextInt(ROWS) + 1L;
    if (random.nextInt(10) == 0) {
      Mischief mischief = MISCHIEF.get(random.nextInt(MISCHIEF.size()));
      String sql = "SELECT " + function + "('" + mischief.how() + "', n) FROM numbers WHERE n = 1";
      expect(connection, sql, 2, mischief.error(), Tally.Event.MISBEHAVIOUR_CONTAINED);
    } else if (random.nextBoolean()) {
      expect(
          connection,
          "SELECT " + function + "('double', " + n + ")",
          2 * n,
          "",
          Tally.Event.RIGHT_ANSWER);
    } else {
      String sql = "SELECT " + function + "('double', n) FROM numbers WHERE n < " + n;
      expect(connection, sql, n * (n - 1), "", Tally.Event.RIGHT_ANSWER);
    }
  }

  /** Expects the error, or without one, rows that add up to the sum. */
  private void expect(
      Connection connection, String sql, long sum, String error, Tally.Event success) {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(error.equals("timed out") ? 2 : 0);
      long total = 0;
      try (ResultSet rows = statement.executeQuery(sql)) {
        while (rows.next()) {
          total += rows.getLong(1);
        }
      }
      if (error.isEmpty() && total == sum) {
        tally.count(success);
      } else {
        tally.fault(sql + " gave " + total);
      }
    } catch (SQLException e) {
      if (!error.isEmpty() && String.valueOf(e.getMessage()).contains(error)) {
        tally.count(success);
      } else if (!wasKilled(e)) {
        tally.fault(sql + " failed: " + e.getMessage());
      }
    }
  }

  private boolean wasKilled(SQLException failure) {
    boolean killed = String.valueOf(failure.getMessage()).contains("killed from outside");
    if (killed) {
      tally.count(Tally.Event.LOST_TO_A_KILL);
    }
    return killed;
  }
}
