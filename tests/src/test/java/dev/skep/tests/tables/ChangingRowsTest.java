package dev.skep.tests.tables;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.SkepServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** UPDATE, MERGE and the merging of files, beside each other and under kills. */
class ChangingRowsTest {
  private static final String NUMBERS =
      "(SELECT posexplode(split(space(%d - 1), ' ')) AS (n, blank))";

  @Test
  void statementsOnOneRowWaitForEachOther() throws Exception {
    try (Connection first = SkepServer.shared().connectToNewDatabase();
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      run(first, "CREATE TABLE counter (id int, n int)");
      String upsert =
          "MERGE INTO %s.counter c USING (SELECT 1 id) s ON c.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (1, 1)"
              .formatted(row(first, "SELECT current_database()"));
      Callable<Integer> client =
          () -> {
            try (Connection connection = SkepServer.shared().connect("main");
                Statement statement = connection.createStatement()) {
              return statement.executeUpdate(upsert) + statement.executeUpdate(upsert);
            }
          };
      for (Future<Integer> changed : threads.invokeAll(Collections.nCopies(2, client))) {
        assertThat(changed.get()).isEqualTo(2);
      }
      assertThat(row(first, "SELECT * FROM counter")).isEqualTo("1 | 4");
    }
  }

  @Tag("long")
  @Test
  void aChangeToOneRowOfALargeTableReplacesOneFile() throws SQLException {
    try (Connection connection = SkepServer.shared().connectToNewDatabase()) {
      run(
          connection,
          "CREATE TABLE t AS SELECT a.n * 1000 + b.n id, sha2(concat(a.n, '-', b.n), 512) s FROM %1$s a, %1$s b"
              .formatted(NUMBERS.formatted(1000)),
          "CREATE TABLE before AS SELECT DISTINCT INPUT__FILE__NAME file FROM t",
          "UPDATE t SET s = 'new' WHERE id = 7");
      assertThat(
              row(
                  connection,
                  "SELECT count(*) > 2, gone FROM before, (SELECT count(*) gone FROM before WHERE file NOT IN (SELECT INPUT__FILE__NAME FROM t)) g GROUP BY gone"))
          .isEqualTo("true | 1");
      assertThat(
              row(
                  connection,
                  "SELECT count(DISTINCT id), count(*), sum(if(s = 'new', id, 0)) FROM t"))
          .isEqualTo("1000000 | 1000000 | 7");
    }
  }

  /**
   * Each MERGE adds 1 to the 3000 first rows and inserts one more, so every half-done one would
   * show.
   */
  @Tag("long")
  @ParameterizedTest(name = "with a LOCATION: {0}")
  @ValueSource(booleans = {false, true})
  void killsLoseNothingThatWasAcknowledged(boolean placed) throws Exception {
    var random = new Random(Long.getLong("seed", 1));
    try (SkepServer server = SkepServer.start("--no-auth");
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      try (Connection connection = server.connect("main")) {
        run(
            connection,
            "CREATE TABLE t (id int, merges int) PARTITIONED BY (p int)"
                + (placed ? " LOCATION '" + server.newFolder() + "'" : ""),
            "INSERT INTO t SELECT n, 0, n % 3 FROM " + NUMBERS.formatted(3000) + " s");
      }
      var merges = new AtomicInteger();
      var inserts = new AtomicInteger();
      for (int round = 0; round < Integer.getInteger("rounds", 20); round++) {
        Connection doomed = server.connect("main");
        step(doomed, merges, inserts);
        Future<?> work =
            threads.submit(
                () -> {
                  try (doomed) {
                    while (true) {
                      step(doomed, merges, inserts);
                    }
                  }
                });
        Thread.sleep(random.nextInt(1500));
        assertThat(work).isNotDone();
        server.restart();
        try (Connection connection = server.connect("main")) {
          List<Integer> found =
              Stream.of(
                      row(
                              connection,
                              "SELECT count(merges), min(merges), max(merges), count(if(id = -1, 1, NULL)), count(if(id = -2, 1, NULL)) FROM t")
                          .split(" \\| "))
                  .map(Integer::valueOf)
                  .toList();
          int done = found.get(1);
          assertThat(found.subList(0, 4)).containsExactly(3000, done, done, done);
          assertThat(done).isBetween(merges.get(), merges.get() + 1);
          assertThat(found.get(4)).isBetween(inserts.get(), inserts.get() + 1);
          merges.set(done);
          inserts.set(found.get(4));
        }
      }
    }
  }

  private static void step(Connection connection, AtomicInteger merges, AtomicInteger inserts)
      throws SQLException {
    run(
        connection,
        "MERGE INTO t USING "
            + NUMBERS.formatted(3001)
            + " s ON id = n WHEN MATCHED THEN UPDATE SET merges = merges + 1 WHEN NOT MATCHED THEN INSERT VALUES (-1, NULL, 0)");
    merges.incrementAndGet();
    for (int partition : List.of(1, 3, 3)) {
      run(connection, "INSERT INTO t VALUES (-2, NULL, " + partition + ")");
      inserts.incrementAndGet();
    }
    run(connection, "ALTER TABLE t PARTITION (p=1) COMPACT 'major'");
  }
}
