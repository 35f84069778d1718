package dev.skep.bench.speed;

import dev.skep.bench.ScratchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Times tables of very many partitions, files and deltas. */
public final class LargeTables {
  private static final int FILES_PER_PARTITION = 10;
  private static final int DELTAS = 50;
  private static final String DATABASE = "skep_bench_large";

  private final ScratchServer server;
  private final Contender skep;

  private LargeTables(ScratchServer server, Contender skep) {
    this.server = server;
    this.skep = skep;
  }

  /**
   * Takes the checkout's folder, a pattern for the rows, and maybe a metastore's URI and its
   * HiveServer2's URL.
   */
  public static void main(String[] arguments) throws Exception {
    Pattern only = Pattern.compile(arguments[1], Pattern.CASE_INSENSITIVE);
    boolean attached = arguments.length > 3;
    try (var server =
            new ScratchServer(
                Path.of(arguments[0]),
                LargeTables.class,
                "Work",
                "hive.metastore.uris=" + (attached ? arguments[2] : ""),
                "metastore.writable=" + DATABASE);
        var skep = Contender.overJdbc(server.url(false), server.functionJar())) {
      var tables = new LargeTables(server, skep);
      tables.run(
          "CREATE DATABASE skep_bench",
          "USE skep_bench",
          "SET hive.exec.max.dynamic.partitions=100000");
      System.out.println("| Check | Result |\n|---|---|");
      if (only.matcher("external").find()) {
        tables.manyFiles(false);
      }
      if (only.matcher("managed").find()) {
        tables.manyFiles(true);
      }
      if (only.matcher("dynamic").find()) {
        tables.dynamicPartitions();
      }
      if (attached) {
        try (var hive = Contender.overJdbc(arguments[3], server.functionJar())) {
          hive.peer().run("CREATE DATABASE " + DATABASE);
          try {
            if (only.matcher("transactional").find()) {
              tables.manyDeltas(hive);
            }
            if (only.matcher("metastore").find()) {
              tables.manyPartitions();
            }
          } finally {
            hive.peer().run("DROP DATABASE " + DATABASE + " CASCADE");
          }
        }
      }
    }
  }

  private void manyFiles(boolean managed) throws Exception {
    String kind = managed ? "managed" : "external";
    for (int partitions : new int[] {10, 20_000}) {
      if (managed) {
        run(
            "CREATE TABLE managed_"
                + partitions
                + " (n int) PARTITIONED BY (p string) TBLPROPERTIES ('no_auto_compaction' = 'true')");
        for (int file = 0; file < FILES_PER_PARTITION; file++) {
          run(fill("managed_" + partitions, partitions));
        }
      } else {
        define("external_" + partitions, folder(partitions, FILES_PER_PARTITION));
      }
    }
    Answer whole = skep.peer().run("SELECT sum(n) FROM " + kind + "_20000");
    long few = onePartition(kind + "_10", 10);
    long many = onePartition(kind + "_20000", 20_000);
    print(
        "One partition of 10, and of 20,000, " + kind,
        millis(few) + " and " + millis(many) + ratio(many, few));
    print("All %.0f files of that table".formatted(whole.numbers()), millis(whole.nanos()));
  }

  private void dynamicPartitions() throws Exception {
    List<Long> times = new ArrayList<>();
    // The first warms up.
    for (int partitions : new int[] {2_000, 2_000, 20_000}) {
      String table = "dynamic_" + times.size();
      run("CREATE TABLE " + table + " (n int) PARTITIONED BY (p string)");
      times.add(skep.peer().run(fill(table, partitions)).nanos());
    }
    print(
        "Insert into 2,000 dynamic partitions, and into 20,000",
        millis(times.get(1)) + " and " + millis(times.get(2)) + ratio(times.get(2), times.get(1)));
  }

  private static String fill(String table, int partitions) {
    return "INSERT INTO %s SELECT 1, concat('p', i) FROM (SELECT posexplode(split(space(%d), ' ')) AS (i, blank)) numbers"
        .formatted(table, partitions - 1);
  }

  private void manyPartitions() throws Exception {
    int partitions = 50_000;
    Path folder = folder(partitions, 1);
    define("own", folder);
    define(DATABASE + ".theirs", folder);
    print(
        "One partition of 50,000, in Skep's catalog and in the metastore",
        millis(onePartition("own", partitions))
            + " and "
            + millis(onePartition(DATABASE + ".theirs", partitions)));
  }

  private void manyDeltas(Contender hive) throws Exception {
    var data = new Dataset(10_000_000, 100_000, 1, List.of());
    Dataset.Table sales = data.tables().getFirst();
    Path parts = server.files().resolve("parts");
    String definition =
        "CREATE EXTERNAL TABLE %s ("
            + sales.columns()
            + ") PARTITIONED BY (p int) STORED AS ORC LOCATION '"
            + parts
            + "'";
    run(
        definition.formatted(DATABASE + ".parts"),
        "INSERT INTO %s.parts SELECT *, id %% %d FROM (%s) s"
            .formatted(DATABASE, DELTAS, sales.query()));
    String table = DATABASE + ".changed";
    hive.peer()
        .run(
            "CREATE TABLE "
                + table
                + " ("
                + sales.columns()
                + ") STORED AS ORC TBLPROPERTIES ('transactional' = 'true', 'no_auto_compaction' = 'true')");
    for (int delta = 0; delta < DELTAS; delta++) {
      hive.peer()
          .run(
              "INSERT INTO %s SELECT id, customer, amount, quantity, name, note, sold, price FROM %s.parts WHERE p = %d"
                  .formatted(table, DATABASE, delta));
    }
    hive.peer().run("DELETE FROM " + table + " WHERE customer % 10 = 0");
    for (Contender each : List.of(skep, hive)) {
      each.peer().run("ADD JAR " + server.functionJar());
      each.peer().run(Workload.createFunction("Score"));
      each.peer().run(Workload.createFunction("Strip"));
    }
    for (Workload scan : List.of(Workload.numericScan(table), Workload.stringScan(table))) {
      Answer ours = Objects.requireNonNull(skep.measure(scan, Long.MAX_VALUE));
      Answer theirs = Objects.requireNonNull(hive.measure(scan, Long.MAX_VALUE));
      if (!ours.agreesWith(theirs)) {
        throw new IllegalStateException("Skep gives " + ours + ", but HiveServer2 " + theirs);
      }
      long shared = theirs.nanos() / Runtime.getRuntime().availableProcessors();
      print(
          scan.name() + " over a transactional table, on Skep and on HiveServer2",
          millis(ours.nanos()) + " and " + millis(shared) + ratio(shared, ours.nanos()));
    }
  }

  private long onePartition(String table, int partitions) throws Exception {
    return skep.nanos(
        new Workload(
            table,
            Workload.Kind.SMALL,
            1,
            "SELECT sum(n) FROM %s WHERE p = concat('p', pmod(# * 7, %d))"
                .formatted(table, partitions),
            null));
  }

  private Path folder(int partitions, int files) throws IOException {
    Path root = Files.createTempDirectory(server.files(), "table");
    for (int i = 0; i < partitions; i++) {
      Path folder = Files.createDirectory(root.resolve("p=p" + i));
      for (int file = 0; file < files; file++) {
        Files.writeString(folder.resolve("rows" + file), "1\n");
      }
    }
    return root;
  }

  private void define(String table, Path folder) throws IOException, SQLException {
    run(
        "CREATE EXTERNAL TABLE %s (n int) PARTITIONED BY (p string) LOCATION '%s'"
            .formatted(table, folder),
        "MSCK REPAIR TABLE " + table);
  }

  private void run(String... statements) throws IOException, SQLException {
    for (String sql : statements) {
      Answer answer = skep.peer().run(sql);
      System.err.println(
          millis(answer.nanos()) + ": " + sql.substring(0, Math.min(sql.length(), 60)));
    }
  }

  private static void print(String check, String result) {
    System.out.println("| " + check + " | " + result + " |");
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
  }

  private static String ratio(long one, long other) {
    return String.format(Locale.ROOT, " (%.1fx)", (double) one / other);
  }
}
