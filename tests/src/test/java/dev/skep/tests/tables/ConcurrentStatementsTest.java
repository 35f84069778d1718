package dev.skep.tests.tables;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Postgres;
import dev.skep.tests.SkepServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random statements run at the same time, round by round. Some order of those that succeeded, run
 * one after the other on a list, must explain what each read and what the table then holds.
 */
class ConcurrentStatementsTest {
  private static final int CLIENTS = 3;
  private static final int PARTITIONS = 3;
  private static final String READ = "SELECT p, v FROM t";

  private record Row(int partition, int value) {
    @Override
    public String toString() {
      return partition + " | " + value;
    }
  }

  private record Statement(String sql, Consumer<List<Row>> effect) {
    @Override
    public String toString() {
      return sql;
    }
  }

  /**
   * @param read null unless it is a query
   */
  private record Outcome(Statement statement, List<String> read) {}

  private final long seed = Long.getLong("seed", 1);
  private final Random random = new Random(seed);
  private int lastValue;

  @ParameterizedTest
  @ValueSource(strings = {"TABLE", "MANAGED TABLE", "EXTERNAL TABLE"})
  void aFewRounds(String kind) throws Exception {
    play(kind, 12, SkepServer.shared(), SkepServer.shared());
  }

  @Tag("long")
  @Test
  void manyRoundsOnOneServerAndOnTwo(@TempDir Path store) throws Exception {
    try (Postgres postgres = Postgres.start();
        SkepServer first =
            SkepServer.start(
                "--no-auth",
                "--set=catalog.url=" + postgres.url(),
                "--set=catalog.store=" + store);
        SkepServer second =
            SkepServer.start(
                "--no-auth",
                "--set=catalog.url=" + postgres.url(),
                "--set=catalog.store=" + store)) {
      for (String kind : List.of("TABLE", "MANAGED TABLE", "EXTERNAL TABLE")) {
        play(kind, Integer.getInteger("rounds", 300), first, first);
        play(kind, Integer.getInteger("rounds", 300), first, second);
      }
    }
  }

  private void play(String kind, int rounds, SkepServer first, SkepServer second) throws Exception {
    try (Connection one = first.connectToNewDatabase();
        Connection two = first.connect("main");
        Connection three = second.connect("main");
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Connection> clients = List.of(one, two, three);
      String use = "USE " + row(one, "SELECT current_database()");
      run(two, use);
      run(three, use);
      String place =
          kind.equals("TABLE")
              ? ""
              : " LOCATION '"
                  + first.newFolder()
                  + "' TBLPROPERTIES ('external.table.purge'='true')";
      run(one, "CREATE " + kind + " t (v int) PARTITIONED BY (p int)" + place);
      List<Row> model = List.of();
      int succeeded = 0;
      for (int round = 0; round < rounds; round++) {
        List<Callable<Optional<Outcome>>> calls = new ArrayList<>();
        for (Connection client : clients) {
          Statement statement = next(!kind.equals("EXTERNAL TABLE"));
          calls.add(() -> attempt(client, statement));
        }
        List<Outcome> outcomes = new ArrayList<>();
        for (Future<Optional<Outcome>> call : threads.invokeAll(calls)) {
          call.get().ifPresent(outcomes::add);
        }
        List<String> held = rows(three, READ);
        Optional<List<Row>> explained = explain(model, outcomes, held);
        assertThat(explained)
            .as("seed %d, round %d: from %s, %s gave %s", seed, round, model, outcomes, held)
            .isPresent();
        model = explained.orElseThrow();
        succeeded += outcomes.size();
      }
      assertThat(succeeded).isGreaterThan(rounds * CLIENTS / 2);
    }
  }

  private Statement next(boolean changesRows) {
    int p = random.nextInt(PARTITIONS);
    List<Row> added = List.of(new Row(p, ++lastValue), new Row((p + 1) % PARTITIONS, ++lastValue));
    String values =
        "VALUES (%d, %d), (%d, %d)"
            .formatted(added.get(0).value, p, added.get(1).value, added.get(1).partition);
    return switch (random.nextInt(changesRows ? 16 : 10)) {
      case 0, 1, 2 ->
          new Statement("INSERT INTO t PARTITION (p) " + values, rows -> rows.addAll(added));
      case 3 ->
          new Statement(
              "INSERT OVERWRITE TABLE t PARTITION (p) " + values,
              rows -> {
                added.forEach(row -> rows.removeIf(old -> old.partition == row.partition));
                rows.addAll(added);
              });
      case 4, 5 ->
          new Statement(
              "INSERT OVERWRITE TABLE t PARTITION (p=%1$d) SELECT v + 10000 FROM t WHERE p = %1$d"
                  .formatted(p),
              rows ->
                  rows.replaceAll(row -> row.partition == p ? new Row(p, row.value + 10000) : row));
      case 6 ->
          random.nextInt(3) == 0
              ? new Statement("TRUNCATE TABLE t", List::clear)
              : new Statement(
                  "ALTER TABLE t DROP IF EXISTS PARTITION (p=" + p + ")",
                  rows -> rows.removeIf(row -> row.partition == p));
      case 10, 11 ->
          new Statement(
              "UPDATE t SET v = v + 1000000 WHERE p = " + p,
              rows ->
                  rows.replaceAll(
                      row -> row.partition == p ? new Row(p, row.value + 1000000) : row));
      case 12 ->
          new Statement(
              "DELETE FROM t WHERE v % 3 = 0 AND p = " + p,
              rows -> rows.removeIf(row -> row.partition == p && row.value % 3 == 0));
      case 13, 14 -> new Statement("ALTER TABLE t COMPACT 'major'", _ -> {});
      default -> new Statement(READ, _ -> {});
    };
  }

  /** Empty if the statement met another, and so changed nothing. */
  private static Optional<Outcome> attempt(Connection client, Statement statement)
      throws SQLException {
    try {
      if (statement.sql.equals(READ)) {
        return Optional.of(new Outcome(statement, rows(client, READ)));
      }
      run(client, statement.sql);
      return Optional.of(new Outcome(statement, null));
    } catch (SQLException e) {
      if (!"40001".equals(e.getSQLState())) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static Optional<List<Row>> explain(
      List<Row> rows, List<Outcome> left, List<String> held) {
    if (left.isEmpty()) {
      return Optional.of(rows).filter(_ -> same(rows, held));
    }
    for (Outcome first : left) {
      List<Row> after = new ArrayList<>(rows);
      first.statement.effect.accept(after);
      List<Outcome> rest = new ArrayList<>(left);
      rest.remove(first);
      Optional<List<Row>> found =
          first.read == null || same(rows, first.read)
              ? explain(after, rest, held)
              : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private static boolean same(List<Row> rows, List<String> read) {
    return rows.stream()
        .map(Row::toString)
        .sorted()
        .toList()
        .equals(read.stream().sorted().toList());
  }
}
