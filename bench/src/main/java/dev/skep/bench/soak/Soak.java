package dev.skep.bench.soak;

import dev.skep.bench.ScratchServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;

/**
 * Loads a server of its own with well-behaved and misbehaving statements on both protocols, kills
 * workers at random, and checks that nothing else suffers and nothing grows. Needs Linux.
 */
public final class Soak {
  private static final int IDLE_CONNECTIONS = 1000;
  private static final long IDLE_LIMIT_MIB = 100;
  private static final int CRASHES = 3;
  private static final int SAMPLES = 60;
  private static final Duration SETTLE = Duration.ofSeconds(10);

  private final ScratchServer server;
  private final Tally tally = new Tally();

  private Soak(ScratchServer server) {
    this.server = server;
  }

  /** Takes the project's root, and optionally the seconds to run and the number of connections. */
  public static void main(String[] arguments) throws Exception {
    Duration length = Duration.ofSeconds(arguments.length > 1 ? Long.parseLong(arguments[1]) : 600);
    int connections = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 200;
    boolean held;
    try (ScratchServer server =
        new ScratchServer(Path.of(arguments[0]), Soak.class, "Act", "worker.heap=512MB")) {
      Soak soak = new Soak(server);
      soak.prepare();
      soak.measureIdleConnections();
      soak.measureRecovery();
      soak.load(length, connections);
      held = soak.tally.report();
    }
    System.exit(held ? 0 : 1);
  }

  private void prepare() throws Exception {
    try (Connection connection = server.connect(false, "setup");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE FUNCTION shared_act AS 'Act' USING JAR '" + server.functionJar() + "'");
      statement.execute(
          "CREATE TABLE numbers AS SELECT n FROM (SELECT 1) t LATERAL VIEW posexplode(split(space("
              + (Client.ROWS - 1)
              + "), ' ')) s AS n, blank");
    }
  }

  private void measureIdleConnections() throws Exception {
    Thread.sleep(SETTLE);
    long before = server.sample().memoryMib();
    List<Connection> idle = new ArrayList<>();
    for (int i = 0; i < IDLE_CONNECTIONS; i++) {
      idle.add(server.connect(i % 2 == 0, "idle"));
    }
    long cost = server.sample().memoryMib() - before;
    tally.check(
        cost < IDLE_LIMIT_MIB, IDLE_CONNECTIONS + " idle connections cost " + cost + " MiB");
    for (Connection connection : idle) {
      connection.close();
    }
  }

  /** The statement after a crash must run in a process that was there before it. */
  private void measureRecovery() throws SQLException, InterruptedException {
    long slowest = 0;
    boolean bySpares = true;
    try (Connection connection = server.connect(false, "setup");
        Statement statement = connection.createStatement()) {
      for (int i = 0; i < CRASHES; i++) {
        Thread.sleep(SETTLE);
        List<Long> before = server.workers().stream().map(ProcessHandle::pid).toList();
        crash(statement);
        Instant crashed = Instant.now();
        try (ResultSet row = statement.executeQuery("SELECT shared_act('pid', 0)")) {
          bySpares &= row.next() && before.contains(row.getLong(1));
        }
        slowest = Math.max(slowest, Duration.between(crashed, Instant.now()).toMillis());
      }
    }
    tally.check(
        bySpares,
        "After each of %d crashes, %s the next statement, which took at most %d ms"
            .formatted(CRASHES, bySpares ? "a spare ran" : "a spare did not always run", slowest));
  }

  private void crash(Statement statement) {
    try {
      statement.execute("SELECT shared_act('halt', 0)");
    } catch (SQLException expected) {
      return;
    }
    tally.fault("a statement survived its worker's halt");
  }

  private void load(Duration length, int connections) throws Exception {
    Instant end = Instant.now().plus(length);
    List<Thread> clients = new ArrayList<>();
    for (int i = 0; i < connections; i++) {
      clients.add(Thread.ofPlatform().start(new Client(server, i, end, tally)));
    }
    Random random = new Random(0);
    List<ScratchServer.Sample> samples = new ArrayList<>();
    while (samples.size() < SAMPLES) {
      Thread.sleep(length.dividedBy(SAMPLES));
      samples.add(server.sample());
      if (random.nextInt(10_000) < length.dividedBy(SAMPLES).toMillis()
          && server.killWorker(random)) {
        tally.count(Tally.Event.WORKER_KILLED);
      }
    }
    for (Thread client : clients) {
      client.join();
    }
    checkFlat("memory in MiB", samples, ScratchServer.Sample::memoryMib, 32);
    checkFlat("threads", samples, ScratchServer.Sample::threads, connections / 2);
    checkFlat("open files", samples, ScratchServer.Sample::openFiles, 32);
    checkFlat("disk in MiB", samples, ScratchServer.Sample::diskMib, 128);
  }

  /** Compares the second quarter of the run, when all is warm, with the last. */
  private void checkFlat(
      String what,
      List<ScratchServer.Sample> samples,
      ToLongFunction<ScratchServer.Sample> figure,
      long noise) {
    long early = median(samples.subList(SAMPLES / 4, SAMPLES / 2), figure);
    long late = median(samples.subList(SAMPLES * 3 / 4, SAMPLES), figure);
    tally.check(
        late <= early + noise, "The daemon's " + what + ": " + early + " early, " + late + " late");
  }

  private static long median(
      List<ScratchServer.Sample> samples, ToLongFunction<ScratchServer.Sample> figure) {
    return samples.stream().mapToLong(figure).sorted().toArray()[samples.size() / 2];
  }
}
