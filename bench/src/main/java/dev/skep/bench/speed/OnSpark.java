package dev.skep.bench.speed;

import dev.skep.bench.ScratchServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Times the same jar, files and SQL on Skep's two engines and on Spark's own support for Hive's
 * functions.
 */
public final class OnSpark {
  private OnSpark() {}

  /**
   * Takes the checkout's folder, Spark's class path, the number of rows, and a pattern for the
   * work.
   */
  public static void main(String[] arguments) throws Exception {
    var data = new Dataset(Long.parseLong(arguments[2]), 100_000, 1, List.of());
    Pattern only = Pattern.compile(arguments[3], Pattern.CASE_INSENSITIVE);
    String master = "spark.master=local[" + Runtime.getRuntime().availableProcessors() + "]";
    boolean agree = true;
    try (var server = new ScratchServer(Path.of(arguments[0]), OnSpark.class, "Work", master);
        var embedded = new Contender(new JdbcPeer(server.url(false)), null, server.functionJar());
        var onSpark = new Contender(new JdbcPeer(server.url(false)), null, server.functionJar());
        var sparkSql =
            new Contender(
                new SparkPeer(arguments[1], server.files().resolve("spark")),
                null,
                server.functionJar())) {
      embedded.define(data, server.files());
      data.write(embedded.peer(), server.files());
      sparkSql.define(data, server.files());
      onSpark.peer().run("SET skep.engine=spark");
      List<Contender> contenders = List.of(embedded, onSpark, sparkSql);
      for (Contender contender : contenders) {
        contender.addFunctions();
      }
      System.out.println(
          "| Work | Skep, embedded | Skep on Spark | Spark SQL | Ratio |\n|---|---|---|---|---|");
      for (Workload workload : Workload.ALL) {
        if (workload.kind().isOneConnection() && only.matcher(workload.name()).find()) {
          agree &= measure(workload, contenders);
        }
      }
    }
    System.exit(agree ? 0 : 1);
  }

  /** Prints a row, and tells whether the answers agree. */
  private static boolean measure(Workload workload, List<Contender> contenders) throws Exception {
    List<Answer> answers = new ArrayList<>();
    for (Contender contender : contenders) {
      answers.add(Objects.requireNonNull(contender.measure(workload, Long.MAX_VALUE)));
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %.1fx |%n",
        workload.name(),
        answers.stream()
            .map(answer -> Math.round(answer.nanos() / 1e6) + " ms")
            .collect(Collectors.joining(" | ")),
        (double) answers.getLast().nanos() / answers.get(1).nanos());
    if (answers.stream().allMatch(answers.getFirst()::agreesWith)) {
      return true;
    }
    System.err.println(workload.name() + ": the answers differ: " + answers);
    return false;
  }
}
