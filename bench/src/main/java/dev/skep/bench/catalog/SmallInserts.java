package dev.skep.bench.catalog;

import static dev.skep.bench.catalog.Subject.check;
import static dev.skep.bench.catalog.Subject.column;
import static dev.skep.bench.catalog.Subject.execute;
import static dev.skep.bench.catalog.Subject.number;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;

/** A table that many small inserts have fed scans about as quickly as one written at once. */
final class SmallInserts {
  private static final int SCANS = 101;
  private static final double TOLERANCE = 1.5;
  private static final String SCAN = "SELECT sum(id) + count(DISTINCT note) FROM ";

  private SmallInserts() {}

  static String run(Subject subject, int inserts) throws SQLException {
    try (Connection connection = subject.connect()) {
      execute(connection, "CREATE TABLE fed (id int, note string)");
      // It goes on until the scan meets as many unmerged files as it ever does.
      for (int id = 0; id < inserts || files(connection) < 7; id++) {
        execute(connection, "INSERT INTO fed VALUES (%1$d, 'note %1$d')".formatted(id));
      }
      execute(connection, "CREATE TABLE whole AS SELECT * FROM fed");
      long[] fed = new long[SCANS];
      long[] whole = new long[SCANS];
      for (int i = 0; i < SCANS; i++) {
        fed[i] = nanos(connection, "fed");
        whole[i] = nanos(connection, "whole");
      }
      String findings =
          "%d files scan in %.1f ms, one in %.1f ms"
              .formatted(files(connection), medianMillis(fed), medianMillis(whole));
      check(number(connection, "SELECT count(DISTINCT id) FROM fed") >= inserts, "rows were lost");
      check(medianMillis(fed) < TOLERANCE * medianMillis(whole), findings);
      return findings;
    }
  }

  private static int files(Connection connection) throws SQLException {
    return number(connection, "SELECT count(DISTINCT INPUT__FILE__NAME) FROM fed");
  }

  private static long nanos(Connection connection, String table) throws SQLException {
    long start = System.nanoTime();
    column(connection, SCAN + table);
    return System.nanoTime() - start;
  }

  private static double medianMillis(long[] nanos) {
    Arrays.sort(nanos);
    return nanos[nanos.length / 2] / 1e6;
  }
}
