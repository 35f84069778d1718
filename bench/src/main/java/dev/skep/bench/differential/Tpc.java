package dev.skep.bench.differential;

import dev.skep.bench.differential.Judge.Verdict;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Runs the queries of TPC-H and TPC-DS on Skep and on a HiveServer2. */
public final class Tpc {
  private Tpc() {}

  /** The arguments are the project's folder, Hive's URL, and Spark's jar with the queries. */
  public static void main(String[] args) throws IOException, InterruptedException, SQLException {
    Tally tally = new Tally();
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[2]))) {
      for (String suite : List.of("tpch", "tpcds")) {
        try (Servers servers = new Servers(Path.of(args[0]), args[1], "skep_" + suite);
            Stream<Path> files = Files.list(jar.getPath(suite))) {
          if (suite.equals("tpch")) {
            TpcTables.createH(servers);
          } else {
            TpcTables.createDs(servers);
          }
          for (Path file : files.sorted().toList()) {
            tally.add(suite, judge(servers, file));
          }
        }
      }
    }
    tally.print();
    System.exit(tally.passed() ? 0 : 1);
  }

  private static Verdict judge(Servers servers, Path file) throws IOException, SQLException {
    // Hive wants a digit before the point, and the generator has one column under a newer name.
    String sql =
        Files.readString(file)
            .strip()
            .replaceAll(" \\.(?=\\d)", " 0.")
            .replaceAll("c_last_review_date\\b", "c_last_review_date_sk");
    Answer actual = servers.skep.ask(sql);
    Answer expected = servers.hive.ask(sql);
    if (actual.failed()) {
      return new Verdict(
          Judge.UNEXPLAINED, file + "\nSkep: " + actual.error() + "\nHive: " + expected.error());
    } else if (expected.failed()) {
      return new Verdict("only Skep answers", file + "\n%.300s".formatted(expected.error()));
    }
    // Many of the queries leave ties in their order.
    return expected
        .difference(actual, false)
        .map(
            report ->
                new Verdict(
                    new KnownDifferences().reason(sql, report).orElse(Judge.UNEXPLAINED),
                    file + "\n" + report))
        .orElse(new Verdict(actual.rows().isEmpty() ? "no rows on either" : "same rows", ""));
  }
}
