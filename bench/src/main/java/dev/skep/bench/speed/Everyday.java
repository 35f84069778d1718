package dev.skep.bench.speed;

import dev.skep.bench.ScratchServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Times {@link EverydayWork} on a fresh Skep and a fresh Spark, over files that Spark wrote. */
public final class Everyday {
  private record Row(String name, Answer skep, Answer spark) {
    double ratio(ToLongFunction<Answer> time) {
      return (double) time.applyAsLong(spark) / time.applyAsLong(skep);
    }
  }

  private Everyday() {}

  /**
   * Takes the checkout's folder, Spark's class path, Skep's engine, the number of rows, and a
   * pattern for the work.
   */
  public static void main(String[] arguments) throws Exception {
    List<Dataset.Table> tables = EverydayWork.tables(Long.parseLong(arguments[3]));
    Pattern only = Pattern.compile(arguments[4], Pattern.CASE_INSENSITIVE);
    String master = "spark.master=local[" + Runtime.getRuntime().availableProcessors() + "]";
    List<Row> rows = new ArrayList<>();
    try (var server = new ScratchServer(Path.of(arguments[0]), master)) {
      Path files = Files.createDirectories(server.files());
      // A Spark of its own, so that the one under measurement has run nothing either.
      try (Contender writer = spark(arguments[1], files.resolve("writer"), server)) {
        writer.define(tables, files);
        for (Dataset.Table table : tables) {
          writer.peer().run("INSERT OVERWRITE TABLE " + table.name() + " " + table.query());
        }
      }
      try (Contender skep = Contender.overJdbc(server.url(false), server.functionJar());
          Contender spark = spark(arguments[1], files.resolve("spark"), server)) {
        skep.define(tables, files);
        spark.define(tables, files);
        skep.peer().run("SET hive.local.time.zone=UTC");
        skep.peer().run("SET skep.engine=" + arguments[2]);
        System.out.println(
            "| Work | Skep | Spark | Ratio | Skep, first | Spark, first | Ratio, first |");
        System.out.println("|---".repeat(7) + "|");
        for (Workload workload : EverydayWork.queries()) {
          if (only.matcher(workload.name()).find()) {
            Row row = new Row(workload.name(), measure(skep, workload), measure(spark, workload));
            System.out.printf(
                "| %s | %s | %s |%n",
                row.name(), cells(row, Answer::nanos), cells(row, Answer::firstNanos));
            rows.add(row);
          }
        }
      }
    }
    summarize("Medians", rows, Answer::nanos);
    summarize("First executions", rows, Answer::firstNanos);
    List<Row> differing = rows.stream().filter(row -> !row.skep().agreesWith(row.spark())).toList();
    differing.forEach(row -> System.err.println("The answers differ: " + row));
    System.exit(differing.isEmpty() ? 0 : 1);
  }

  private static Contender spark(String classPath, Path folder, ScratchServer server)
      throws Exception {
    Peer spark = new SparkPeer(classPath, folder);
    spark.run("SET spark.sql.session.timeZone=UTC");
    spark.run("SET hive.exec.dynamic.partition.mode=nonstrict");
    return new Contender(spark, null, server.functionJar());
  }

  private static Answer measure(Contender contender, Workload workload) throws Exception {
    return Objects.requireNonNull(contender.measure(workload, Long.MAX_VALUE));
  }

  private static String cells(Row row, ToLongFunction<Answer> time) {
    return String.format(
        Locale.ROOT,
        "%.0f ms | %.0f ms | %.1fx",
        time.applyAsLong(row.skep()) / 1e6,
        time.applyAsLong(row.spark()) / 1e6,
        row.ratio(time));
  }

  private static void summarize(String title, List<Row> rows, ToLongFunction<Answer> time) {
    double mean =
        Math.exp(rows.stream().mapToDouble(row -> Math.log(row.ratio(time))).average().orElse(0));
    rows.stream()
        .min(Comparator.comparingDouble(row -> row.ratio(time)))
        .ifPresent(
            worst ->
                System.out.printf(
                    Locale.ROOT,
                    "%n%s: the geometric mean is %.1fx, and the worst ratio %.1fx (%s).%n",
                    title,
                    mean,
                    worst.ratio(time),
                    worst.name()));
  }
}
