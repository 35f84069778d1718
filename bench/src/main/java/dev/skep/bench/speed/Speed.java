package dev.skep.bench.speed;

import dev.skep.bench.ScratchServer;
import dev.skep.bench.TpcH;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the same jar and SQL on Skep and its peers, checks that the answers agree, and prints
 * ratios.
 */
public final class Speed {
  private static final String SKEP = "Skep";
  private static final String THRIFT = "Skep, Hive's driver";
  private static final String SHELL = "Skep, shell";
  private static final String HIVE = "HiveServer2";
  private static final String SPARK = "Spark";

  /** At this many times Spark's time, no warming up could make HiveServer2 the faster peer. */
  private static final long BEATEN = 2;

  private final Path root;
  private final Map<String, String> options;
  private final Pattern only;
  private final Dataset data;
  private final Map<String, Contender> contenders = new LinkedHashMap<>();
  private boolean allAgree = true;

  private Speed(Path root, Map<String, String> options) {
    this.root = root;
    this.options = options;
    only = Pattern.compile(options.getOrDefault("--only", ""), Pattern.CASE_INSENSITIVE);
    double scale = Double.parseDouble(options.getOrDefault("--tpch-scale", "1"));
    data =
        new Dataset(
            Long.parseLong(options.getOrDefault("--rows", "10000000")),
            Integer.parseInt(options.getOrDefault("--groups", "100000")),
            Integer.parseInt(options.getOrDefault("--seed", "1")),
            only.matcher("TPC-H").find() ? TpcH.tables(scale) : List.of());
  }

  /** Takes the checkout's folder, and then the options that {@code bench/speed} lists. */
  public static void main(String[] arguments) throws Exception {
    Set<String> known =
        Set.of(
            "--rows",
            "--groups",
            "--seed",
            "--only",
            "--tpch-scale",
            "--tpch-queries",
            "--hive",
            "--hive-tasks",
            "--spark-class-path");
    Map<String, String> options = new HashMap<>();
    for (int i = 1; i < arguments.length; i += 2) {
      if (!known.contains(arguments[i]) || i + 1 == arguments.length) {
        System.err.println("bench/speed: unknown option, or one without a value: " + arguments[i]);
        System.exit(2);
      }
      options.put(arguments[i], arguments[i + 1]);
    }
    System.exit(new Speed(Path.of(arguments[0]), options).run() ? 0 : 1);
  }

  private boolean run() throws Exception {
    try (ScratchServer server = new ScratchServer(root, Speed.class, "Work")) {
      try {
        Map<String, Long> starts = new HashMap<>();
        write(server);
        // Writing has warmed this server, and no other peer.
        starts.put(SKEP, restartToFirstAnswer(server));
        long idleMib = idleMemory(server);
        setUp(server, starts);
        System.out.println(
            "| Work | "
                + String.join(" | ", contenders.keySet())
                + " | Ratio | Ratio, Hive's driver | Ratio, shell | Target | Of the limit"
                + " | Skep, first | Faster peer, first | Ratio, first |");
        System.out.println("|---".repeat(contenders.size() + 9) + "|");
        List<Workload> workloads = new ArrayList<>(Workload.ALL);
        workloads.add(
            Workload.tpcH(Path.of(Objects.requireNonNull(options.get("--tpch-queries")))));
        for (Workload workload : workloads) {
          if (only.matcher(workload.name()).find()) {
            measure(workload, server);
          }
        }
        print("Start to first answer", starts, Map.of(), 2.5, "");
        System.out.println("\nThe idle daemon and its warm workers hold " + idleMib + " MiB.");
      } finally {
        if (contenders.get(HIVE) instanceof Contender hive) {
          hive.dropTables();
        }
        for (Contender contender : contenders.values()) {
          contender.close();
        }
      }
      if (only.matcher("Growth").find()) {
        new Growth(server, data).print();
      }
    }
    return allAgree;
  }

  private static long restartToFirstAnswer(ScratchServer server) throws Exception {
    server.kill();
    long start = System.nanoTime();
    server.restart();
    try (Peer peer = new JdbcPeer(server.url(false))) {
      peer.run("SELECT 1");
    }
    return System.nanoTime() - start;
  }

  /** Proportional set sizes, so that pages which the processes share count once. */
  private static long idleMemory(ScratchServer server) throws IOException, InterruptedException {
    Thread.sleep(Duration.ofSeconds(3));
    long kib = 0;
    for (ProcessHandle each :
        Stream.concat(Stream.of(server.process()), server.process().children()).toList()) {
      Path summary = Path.of("/proc", String.valueOf(each.pid()), "smaps_rollup");
      kib += ScratchServer.field(Files.readAllLines(summary), "Pss:");
    }
    return kib >> 10;
  }

  private void write(ScratchServer server) throws IOException, SQLException {
    try (Contender writer = Contender.overJdbc(server.url(false), server.functionJar())) {
      writer.define(data, server.files());
      System.err.println("Writing " + data.rows() + " rows in each format");
      data.write(writer.peer(), server.files());
    }
  }

  private void setUp(ScratchServer server, Map<String, Long> starts) throws Exception {
    Path jar = server.functionJar();
    connect(SKEP, server.url(false), jar);
    connect(THRIFT, server.url(true), jar);
    contenders.put(
        SHELL, new Contender(new ShellPeer(root, server.url(false), server.files()), null, jar));
    if (options.get("--spark-class-path") instanceof String classPath) {
      long start = System.nanoTime();
      Peer spark = new SparkPeer(classPath, server.files().resolve("spark"));
      Contender contender = new Contender(spark, null, jar);
      contenders.put(SPARK, contender);
      spark.run("SELECT 1");
      starts.put(SPARK, System.nanoTime() - start);
      contender.define(data, server.files());
    }
    if (options.get("--hive") instanceof String url) {
      connect(HIVE, url, jar).define(data, server.files());
    }
    for (Contender contender : contenders.values()) {
      contender.addFunctions();
    }
  }

  private Contender connect(String name, String url, Path jar) throws SQLException {
    Contender contender = Contender.overJdbc(url, jar);
    contenders.put(name, contender);
    return contender;
  }

  private void measure(Workload workload, ScratchServer server) throws Exception {
    Map<String, Long> times = new HashMap<>();
    Map<String, Long> firsts = new HashMap<>();
    Answer expected = null;
    for (Map.Entry<String, Contender> entry : contenders.entrySet()) {
      boolean shared = entry.getKey().equals(HIVE) && workload.kind() == Workload.Kind.SCAN;
      long hopeless =
          shared && times.get(SPARK) instanceof Long spark
              ? BEATEN * hiveShare() * spark
              : Long.MAX_VALUE;
      Answer answer = entry.getValue().measure(workload, hopeless);
      if (answer == null) {
        continue;
      }
      if (expected == null) {
        expected = answer;
      } else if (!expected.agreesWith(answer)) {
        allAgree = false;
        System.err.println(
            workload.name()
                + ": Skep gives "
                + expected
                + ", but "
                + entry.getKey()
                + " "
                + answer);
      }
      int share = shared ? hiveShare() : 1;
      times.put(entry.getKey(), answer.nanos() / share);
      if (workload.kind().isOneConnection()) {
        firsts.put(entry.getKey(), answer.firstNanos() / share);
      }
    }
    String ofLimit = "";
    if (workload.bare() != null && expected != null) {
      Path libraries = root.resolve("engine/target/lib");
      List<Path> classPath =
          List.of(
              server.functionJar(),
              libraries.resolve("hive-exec.jar"),
              libraries.resolve("hadoop-client-api.jar"));
      ofLimit =
          ratio(expected.nanos(), Limit.nanos(workload.bare(), data, server.files(), classPath));
    }
    print(workload.name(), times, firsts, workload.target(), ofLimit);
  }

  /** A HiveServer2 that runs fewer tasks than there are cores is credited with all of them. */
  private int hiveShare() {
    int tasks = Integer.parseInt(options.getOrDefault("--hive-tasks", "1"));
    return Math.max(1, Runtime.getRuntime().availableProcessors() / tasks);
  }

  private void print(
      String name,
      Map<String, Long> times,
      Map<String, Long> firsts,
      double target,
      String ofLimit) {
    List<String> cells = new ArrayList<>(List.of(name));
    contenders.keySet().forEach(each -> cells.add(time(times.get(each))));
    Long peer = fasterPeer(times);
    cells.addAll(
        List.of(
            ratio(peer, times.get(SKEP)),
            ratio(peer, times.get(THRIFT)),
            ratio(peer, times.get(SHELL)),
            target + "x",
            ofLimit,
            time(firsts.get(SKEP)),
            time(fasterPeer(firsts)),
            ratio(fasterPeer(firsts), firsts.get(SKEP))));
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  private static @Nullable Long fasterPeer(Map<String, Long> times) {
    return Stream.of(HIVE, SPARK)
        .filter(times::containsKey)
        .map(times::get)
        .min(Long::compare)
        .orElse(null);
  }

  private static String time(@Nullable Long nanos) {
    return nanos == null
        ? ""
        : BigDecimal.valueOf(nanos, 6).round(new MathContext(3)).toPlainString() + " ms";
  }

  private static String ratio(@Nullable Long slower, @Nullable Long faster) {
    return slower == null || faster == null
        ? ""
        : String.format(Locale.ROOT, "%.1fx", (double) slower / faster);
  }
}
