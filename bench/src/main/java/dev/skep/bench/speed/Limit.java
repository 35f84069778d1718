package dev.skep.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** The least that a scan could take: plain DuckDB, plus the function's body in a bare loop. */
final class Limit {
  private static final int SAMPLE = 200_000;
  private static final int RUNS = 5;
  private static final int LOOPS = 50;

  private Limit() {}

  static long nanos(Workload.Bare bare, Dataset data, Path folder, List<Path> classPath)
      throws Exception {
    List<Long> scans = new ArrayList<>();
    List<@Nullable Object[]> sample = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("SET enable_external_file_cache = false");
      statement.execute(
          "CREATE VIEW sales AS FROM read_parquet('" + folder.resolve("sales") + "/*')");
      for (int run = 0; run < RUNS; run++) {
        long start = System.nanoTime();
        statement.executeQuery(bare.duckSql()).next();
        scans.add(System.nanoTime() - start);
      }
      ResultSet rows =
          statement.executeQuery("SELECT amount, quantity, name FROM sales LIMIT " + SAMPLE);
      while (rows.next()) {
        String name = rows.getString(3);
        sample.add(
            new @Nullable Object[] {
              rows.getObject(1), rows.getObject(2), name == null ? null : name.getBytes(UTF_8)
            });
      }
    }
    long loop = loop(bare.function(), sample.toArray(), classPath);
    return Contender.median(scans)
        + loop * data.rows() / sample.size() / Runtime.getRuntime().availableProcessors();
  }

  @SuppressWarnings("unchecked") // Work is compiled at run time, so only its interface is known.
  private static long loop(String function, Object[] sample, List<Path> classPath)
      throws Exception {
    List<URL> urls = new ArrayList<>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    Object[][] rows = Arrays.copyOf(sample, sample.length, Object[][].class);
    try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new))) {
      var work =
          (ToLongBiFunction<String, Object[][]>)
              loader.loadClass("Work").getConstructor().newInstance();
      List<Long> times = new ArrayList<>();
      for (int run = 0; run < LOOPS; run++) {
        long start = System.nanoTime();
        if (work.applyAsLong(function, rows) == 0) {
          throw new IllegalStateException(function + " computed nothing");
        }
        times.add(System.nanoTime() - start);
      }
      return Contender.median(times);
    }
  }
}
