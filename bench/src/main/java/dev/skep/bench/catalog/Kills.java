package dev.skep.bench.catalog;

import static dev.skep.bench.catalog.Subject.check;
import static dev.skep.bench.catalog.Subject.column;
import static dev.skep.bench.catalog.Subject.execute;
import static dev.skep.bench.catalog.Subject.number;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** SIGKILL during CREATE, REPLACE and INSERT loses nothing acknowledged, and halves nothing. */
final class Kills {
  private static final int ROWS_PER_INSERT = 100;
  private static final int FOLDERS = 20;
  private static final int LONGEST_WAIT_MILLIS = 300;

  private interface Change {
    String sql(int tag) throws IOException;
  }

  private final Subject subject;
  private final Random random = new Random(1);
  private final AtomicInteger tags = new AtomicInteger();
  private final Set<Integer> created = new ConcurrentSkipListSet<>();
  private final ConcurrentSkipListSet<Integer> replaced = new ConcurrentSkipListSet<>();
  private final Set<Integer> inserted = new ConcurrentSkipListSet<>();
  private final ConcurrentSkipListSet<Integer> overwritten = new ConcurrentSkipListSet<>();
  private final Set<String> called = new HashSet<>();
  private volatile boolean killing;

  Kills(Subject subject) {
    this.subject = subject;
  }

  String run(int rounds) throws Exception {
    try (Connection connection = subject.connect()) {
      execute(connection, "CREATE TABLE batches (tag int, n int)");
      execute(connection, "CREATE EXTERNAL TABLE folders (tag int) PARTITIONED BY (n int)");
    }
    for (int round = 0; round < rounds; round++) {
      writeUntilKilled();
      subject.server().restart();
      try (Connection connection = subject.connect()) {
        checkFunctions(connection);
        checkTable(connection);
        checkFolders(connection);
      }
    }
    return "%d kills lost none of %d creates, %d replaces, %d inserts and %d overwrites"
        .formatted(rounds, created.size(), replaced.size(), inserted.size(), overwritten.size());
  }

  private void writeUntilKilled() throws Exception {
    killing = false;
    CountDownLatch busy = new CountDownLatch(4);
    Change create =
        tag -> "CREATE FUNCTION f%d AS 'Tag' USING JAR '%s'".formatted(tag, subject.jar(tag));
    Change replace = tag -> Subject.replace("current_tag", subject.jar(tag));
    Change insert =
        tag ->
            "INSERT INTO batches SELECT %d, n FROM (SELECT posexplode(split(space(%d), ' ')) AS (n, s)) t"
                .formatted(tag, ROWS_PER_INSERT - 1);
    Change overwrite =
        tag ->
            "INSERT OVERWRITE TABLE folders PARTITION (n) SELECT %d, n FROM (SELECT posexplode(split(space(%d), ' ')) AS (n, s)) t"
                .formatted(tag, FOLDERS - 1);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Boolean>> writers =
          List.of(
              threads.submit(() -> repeat(create, created, busy)),
              threads.submit(() -> repeat(replace, replaced, busy)),
              threads.submit(() -> repeat(insert, inserted, busy)),
              threads.submit(() -> repeat(overwrite, overwritten, busy)));
      busy.await();
      Thread.sleep(random.nextInt(LONGEST_WAIT_MILLIS));
      killing = true;
      subject.server().kill();
      for (Future<Boolean> writer : writers) {
        writer.get();
      }
    }
  }

  private boolean repeat(Change change, Set<Integer> acknowledged, CountDownLatch busy)
      throws IOException, SQLException {
    boolean first = true;
    try (Connection connection = subject.connect()) {
      while (true) {
        int tag = tags.incrementAndGet();
        execute(connection, change.sql(tag));
        acknowledged.add(tag);
        if (first) {
          first = false;
          busy.countDown();
        }
      }
    } catch (SQLException e) {
      if (!killing) {
        throw e;
      }
      return true;
    } finally {
      if (first) {
        busy.countDown();
      }
    }
  }

  private void checkFunctions(Connection connection) throws SQLException {
    Set<Integer> lost = new TreeSet<>(created);
    for (String name : column(connection, "SHOW FUNCTIONS LIKE 'default.f%'")) {
      int tag = Integer.parseInt(name.substring("default.f".length()));
      lost.remove(tag);
      if (called.add(name)) {
        check(number(connection, "SELECT " + name + "(0)") == tag, name + " runs another jar");
      }
    }
    check(lost.isEmpty(), "Acknowledged functions are lost: " + lost);
    check(
        number(connection, "SELECT current_tag(0)") >= replaced.last()
            && column(connection, "SHOW FUNCTION VERSIONS current_tag").size() >= replaced.size(),
        "An acknowledged replace is lost");
  }

  private void checkFolders(Connection connection) throws SQLException {
    List<String> found = column(connection, "SELECT tag FROM folders");
    check(
        found.size() == FOLDERS && Set.copyOf(found).size() == 1,
        "An overwrite is half made: " + found);
    check(
        Integer.parseInt(found.getFirst()) >= overwritten.last(),
        "An acknowledged overwrite is lost");
  }

  private void checkTable(Connection connection) throws SQLException {
    String batches = "SELECT tag FROM batches GROUP BY tag HAVING count(*) %s " + ROWS_PER_INSERT;
    List<String> partial = column(connection, batches.formatted("<>"));
    check(partial.isEmpty(), "Inserts are half made: " + partial);
    Set<Integer> lost = new TreeSet<>(inserted);
    column(connection, batches.formatted("=")).forEach(tag -> lost.remove(Integer.valueOf(tag)));
    check(lost.isEmpty(), "Acknowledged inserts are lost: " + lost);
  }
}
