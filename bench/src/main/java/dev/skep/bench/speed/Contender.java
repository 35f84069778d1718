package dev.skep.bench.speed;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A column of the table: a server, and how to time a workload on it. */
final class Contender implements AutoCloseable {
  private static final String DATABASE = "skep_bench";
  private static final int CROWD_SIZE = 32;

  private static final int SCANS = 3;

  /** How long a small query warms up, and then how long it is measured. */
  private static final long PHASE_NANOS = Duration.ofSeconds(3).toNanos();

  private final Peer peer;
  private final @Nullable String url;
  private final Path jar;
  private final AtomicLong runs = new AtomicLong();

  /** Without a URL, workloads that need connections of their own are skipped. */
  Contender(Peer peer, @Nullable String url, Path jar) {
    this.peer = peer;
    this.url = url;
    this.jar = jar;
  }

  static Contender overJdbc(String url, Path jar) throws SQLException {
    return new Contender(new JdbcPeer(url), url, jar);
  }

  Peer peer() {
    return peer;
  }

  /** Makes a database of its own, with the tables. */
  void define(Dataset data, Path folder) throws IOException, SQLException {
    define(data.tables(), folder);
  }

  void define(List<Dataset.Table> tables, Path folder) throws IOException, SQLException {
    dropTables();
    peer.run("CREATE DATABASE " + DATABASE);
    peer.run("USE " + DATABASE);
    for (Dataset.Table table : tables) {
      peer.run(peer.createTable(table, folder));
    }
  }

  void addFunctions() throws IOException, SQLException {
    peer.run("USE " + DATABASE);
    addFunctions(peer, Workload.FUNCTIONS);
  }

  private void addFunctions(Peer session, List<String> functions) throws IOException, SQLException {
    session.run("ADD JAR " + jar);
    for (String function : functions) {
      session.run(Workload.createFunction(function));
    }
  }

  /** Skep's own time for a workload that needs no further connection. */
  long nanos(Workload workload) throws Exception {
    return Objects.requireNonNull(measure(workload, Long.MAX_VALUE)).nanos();
  }

  /**
   * The workload's time, with its first answer; null if it cannot be measured.
   *
   * @param hopeless a scan that takes longer has no chance of being the faster peer's, and is not
   *     repeated. Null is also given for a series of statements that is cut short there.
   */
  @Nullable Answer measure(Workload workload, long hopeless) throws Exception {
    String address = url;
    Answer first = new Answer(0, 0, 0, 0);
    for (String sql : workload.sql(0)) {
      if (first.nanos() > hopeless) {
        return null;
      }
      first = first.plus(once(sql));
    }
    long nanos =
        switch (workload.kind()) {
          case SCAN, FETCH -> first.nanos() > hopeless ? first.nanos() : medianOfScans(workload);
          case SMALL -> median(() -> time(workload, runs.incrementAndGet()));
          case OPEN -> address == null ? -1 : median(() -> open(address));
          case CONNECT -> address == null ? -1 : median(() -> connectAndCall(address, workload));
          case CROWD -> address == null ? -1 : crowd(address, workload);
        };
    return nanos < 0 ? null : first.withMedian(nanos);
  }

  private long time(Workload workload, long run) throws IOException, SQLException {
    long nanos = 0;
    for (String sql : workload.sql(run)) {
      nanos += once(sql).nanos();
    }
    return nanos;
  }

  private Answer once(String sql) throws IOException, SQLException {
    Answer answer = peer.run(sql);
    if (!sql.contains(Workload.COPY)) {
      return answer;
    }
    Answer copy = peer.run("SELECT count(*), sum(amount), max(name) FROM " + Workload.COPY);
    peer.run("DROP TABLE " + Workload.COPY);
    return copy.withTime(answer.nanos());
  }

  private static long open(String address) throws SQLException {
    long start = System.nanoTime();
    new JdbcPeer(address).close();
    return System.nanoTime() - start;
  }

  private long connectAndCall(String address, Workload workload) throws IOException, SQLException {
    long start = System.nanoTime();
    try (Peer session = new JdbcPeer(address)) {
      addFunctions(session, List.of("Strip"));
      session.run(workload.sql(runs.incrementAndGet()).getFirst());
    }
    return System.nanoTime() - start;
  }

  private long crowd(String address, Workload workload) throws Exception {
    CyclicBarrier together = new CyclicBarrier(CROWD_SIZE);
    Callable<Integer> client =
        () -> {
          try (Peer session = new JdbcPeer(address)) {
            addFunctions(session, List.of("Strip"));
            Callable<Long> query =
                () -> session.run(workload.sql(runs.incrementAndGet()).getFirst()).nanos();
            together.await(1, TimeUnit.MINUTES);
            repeat(query);
            return repeat(query).size();
          }
        };
    long answers = 0;
    try (ExecutorService threads = Executors.newFixedThreadPool(CROWD_SIZE)) {
      for (Future<Integer> count : threads.invokeAll(Collections.nCopies(CROWD_SIZE, client))) {
        answers += count.get();
      }
    }
    return PHASE_NANOS / answers;
  }

  private static long median(Callable<Long> run) throws Exception {
    repeat(run);
    return median(repeat(run));
  }

  private long medianOfScans(Workload workload) throws IOException, SQLException {
    List<Long> times = new ArrayList<>();
    while (times.size() < SCANS) {
      times.add(time(workload, 0));
    }
    return median(times);
  }

  static long median(List<Long> times) {
    return times.stream().sorted().toList().get(times.size() / 2);
  }

  /** Runs at least once, and until a phase is over. */
  private static List<Long> repeat(Callable<Long> run) throws Exception {
    List<Long> times = new ArrayList<>();
    long start = System.nanoTime();
    do {
      times.add(run.call());
    } while (System.nanoTime() - start < PHASE_NANOS);
    return times;
  }

  void dropTables() throws IOException, SQLException {
    peer.run("DROP DATABASE IF EXISTS " + DATABASE + " CASCADE");
  }

  @Override
  public void close() throws IOException, SQLException {
    peer.close();
  }
}
