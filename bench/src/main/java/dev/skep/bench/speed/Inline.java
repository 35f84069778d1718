package dev.skep.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.bench.ScratchServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Times Python functions beside PySpark, and functions in Java and SQL beside their equals. */
public final class Inline {
  private static final String NUMERIC = "SELECT sum(%s(amount, quantity)) FROM sales";
  private static final String STRING = "SELECT sum(length(%s(name))) FROM sales";

  /** PySpark runs with each of these rows per Arrow batch, and the best time counts. */
  private static final List<Integer> BATCH_SIZES = List.of(10_000, 100_000);

  private static final List<Workload> PYTHON =
      List.of(
          Workload.scan("Plain Python on numbers", 2.5, NUMERIC.formatted("py_score")),
          Workload.scan("Plain Python on strings", 2.5, STRING.formatted("py_strip")),
          Workload.scan("pandas on numbers", 2.5, NUMERIC.formatted("pd_score")),
          Workload.scan("pandas on strings", 2.5, STRING.formatted("pd_strip")),
          new Workload(
              "Python on one row",
              Workload.Kind.SMALL,
              2.5,
              "SELECT length(py_strip('hadoop#'))",
              null));

  private final Contender skep;
  private final Pattern only;
  private boolean agree = true;

  private Inline(Contender skep, Pattern only) {
    this.skep = skep;
    this.only = only;
  }

  /**
   * Takes the checkout's folder, a Python with PySpark, the number of rows, and a pattern for the
   * work.
   */
  public static void main(String[] arguments) throws Exception {
    String python = arguments[1];
    var data = new Dataset(Long.parseLong(arguments[2]), 100_000, 1, List.of());
    Inline run;
    try (var server =
            new ScratchServer(
                Path.of(arguments[0]), Inline.class, "Work", "worker.python=" + python);
        var skep = Contender.overJdbc(server.url(false), server.functionJar())) {
      Path folder = server.files();
      skep.define(data, folder);
      Dataset.Table sales = data.tables().getFirst();
      skep.peer().run("INSERT OVERWRITE TABLE sales " + sales.query());
      skep.addFunctions();
      createFunctions(skep.peer(), copy("functions.py", folder));
      run = new Inline(skep, Pattern.compile(arguments[3], Pattern.CASE_INSENSITIVE));
      System.out.println(
          "| Work | Skep | Beside | Its time | Ratio | Target |\n|---|---|---|---|---|---|");
      run.besideItself(
          "Java in the statement",
          NUMERIC.formatted("java_score"),
          "The same class in a jar",
          NUMERIC.formatted("score"));
      run.besideItself(
          "A function in SQL",
          NUMERIC.formatted("sql_score"),
          "Its body in the query",
          "SELECT sum(amount * quantity / (1 + quantity)) FROM sales");
      ProcessBuilder launch =
          new ProcessBuilder(python, copy("pyspark_shell.py", folder).toString());
      launch.environment().put("PYSPARK_PYTHON", python);
      launch.environment().put("PYTHONPATH", folder.toString());
      launch
          .environment()
          .put(
              "JAVA_HOME",
              System.getenv().getOrDefault("PYSPARK_JAVA_HOME", System.getProperty("java.home")));
      try (var spark =
          new Contender(
              new SparkPeer(launch, folder.resolve("spark")), null, server.functionJar())) {
        spark.peer().run(sales.sparkDefinition(folder));
        for (Workload workload : PYTHON) {
          run.besidePySpark(workload, spark);
        }
      }
    }
    System.exit(run.agree ? 0 : 1);
  }

  private static void createFunctions(Peer skep, Path module) throws Exception {
    String numeric = "(amount double, quantity int) RETURNS double";
    String string = "(name string) RETURNS string";
    String python =
        "CREATE TEMPORARY FUNCTION %s%s LANGUAGE PYTHON HANDLER 'functions.%s' USING FILE '%s'";
    skep.run(python.formatted("py_score", numeric, "score", module));
    skep.run(python.formatted("py_strip", string, "strip", module));
    skep.run(python.formatted("pd_score", numeric, "scores", module));
    skep.run(python.formatted("pd_strip", string, "strips", module));
    skep.run(
        "CREATE TEMPORARY FUNCTION sql_score"
            + numeric
            + " RETURN amount * quantity / (1 + quantity)");
    skep.run(
        "CREATE TEMPORARY FUNCTION java_score LANGUAGE JAVA HANDLER 'Work$Score' AS $$"
            + text("Work.java")
            + "$$");
  }

  private void besideItself(String name, String sql, String other, String otherSql)
      throws Exception {
    if (only.matcher(name).find()) {
      Workload workload = Workload.scan(name, 1, sql);
      print(
          workload,
          measure(skep, workload),
          other,
          measure(skep, Workload.scan(other, 1, otherSql)));
    }
  }

  private void besidePySpark(Workload workload, Contender spark) throws Exception {
    if (only.matcher(workload.name()).find()) {
      Answer own = measure(skep, workload);
      Answer best = null;
      for (int size : BATCH_SIZES) {
        spark.peer().run("SET spark.sql.execution.arrow.maxRecordsPerBatch=" + size);
        Answer answer = measure(spark, workload);
        best = best == null || answer.nanos() < best.nanos() ? answer : best;
      }
      print(workload, own, "PySpark", Objects.requireNonNull(best));
    }
  }

  private static Answer measure(Contender contender, Workload workload) throws Exception {
    return Objects.requireNonNull(contender.measure(workload, Long.MAX_VALUE));
  }

  private void print(Workload workload, Answer own, String peer, Answer other) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f ms | %s | %.1f ms | %.1fx | %.1fx |%n",
        workload.name(),
        own.nanos() / 1e6,
        peer,
        other.nanos() / 1e6,
        (double) other.nanos() / own.nanos(),
        workload.target());
    if (!own.agreesWith(other)) {
      agree = false;
      System.err.println(workload.name() + ": the answers differ: " + List.of(own, other));
    }
  }

  private static Path copy(String resource, Path folder) throws IOException {
    return Files.writeString(folder.resolve(resource), text(resource));
  }

  private static String text(String resource) throws IOException {
    try (InputStream in = Objects.requireNonNull(Inline.class.getResourceAsStream(resource))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
