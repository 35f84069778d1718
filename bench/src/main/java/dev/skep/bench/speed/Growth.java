package dev.skep.bench.speed;

import dev.skep.bench.ScratchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** How Skep alone holds up under more rows, more groups and a busy neighbour. */
final class Growth {
  private static final String STREAM = "SELECT id, amount, strip(name, 'ha') FROM ";

  private final ScratchServer server;
  private final Dataset data;

  Growth(ScratchServer server, Dataset data) {
    this.server = server;
    this.data = data;
  }

  /** Restarts the server, so that its peaks of memory are those of these statements. */
  void print() throws Exception {
    server.restart();
    System.out.println("\n| Check | Result |\n|---|---|");
    try (Contender one = connect();
        Contender other = connect()) {
      streaming(one);
      long small = one.nanos(Workload.stringScan("million"));
      long large = one.nanos(Workload.stringScan("sales"));
      row(
          "String UDF over a million rows, and over all",
          "%d ms and %d ms",
          millis(small),
          millis(large));
      besideScan(one, other);
      Answer groups =
          one.peer()
              .run(
                  "SELECT count(m) FROM (SELECT id, mean_of(amount) AS m FROM sales GROUP BY id) g");
      row(
          "Old-style UDAF with a group for each row",
          "%,.0f groups in %d ms",
          groups.numbers(),
          millis(groups.nanos()));
    }
  }

  private Contender connect() throws IOException, SQLException {
    Contender contender = Contender.overJdbc(server.url(false), server.functionJar());
    contender.addFunctions();
    return contender;
  }

  /** As many rows pass in each half, so the heap has had the same chance to grow. */
  private void streaming(Contender client) throws IOException, SQLException {
    for (long rows = 0; rows < data.rows(); ) {
      rows += client.peer().run(STREAM + "million").rows();
    }
    long inParts = peakMib();
    client.peer().run(STREAM + "sales");
    row(
        "Peak memory after streaming all rows a million at a time, and then at once",
        "%d MiB and %d MiB",
        inParts,
        peakMib());
  }

  private static void besideScan(Contender asker, Contender scanner) throws Exception {
    long alone = asker.nanos(Workload.SMALL_GROUPS);
    AtomicBoolean done = new AtomicBoolean();
    try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
      Future<?> scans =
          thread.submit(
              () -> {
                while (!done.get()) {
                  scanner.peer().run(Workload.stringScan("sales").sql(0).getFirst());
                }
                return true;
              });
      try {
        long beside = asker.nanos(Workload.SMALL_GROUPS);
        row(
            "UDAF over ten rows alone, and beside a scan",
            "%.1f ms and %.1f ms",
            alone / 1e6,
            beside / 1e6);
      } finally {
        done.set(true);
      }
      scans.get();
    }
  }

  private long peakMib() throws IOException {
    long kib = 0;
    for (ProcessHandle each :
        Stream.concat(Stream.of(server.process()), server.process().children()).toList()) {
      Path status = Path.of("/proc", String.valueOf(each.pid()), "status");
      kib += ScratchServer.field(Files.readAllLines(status), "VmHWM:");
    }
    return kib >> 10;
  }

  private static long millis(long nanos) {
    return nanos / 1_000_000;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  private static void row(String check, String format, Object... figures) {
    System.out.println("| " + check + " | " + String.format(Locale.ROOT, format, figures) + " |");
  }
}
