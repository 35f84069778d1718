package dev.skep.tests.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.hive2.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every {@code sql} block of the manual through the shell, each page in a new database. */
class ManualTest {
  private static final Pattern LINK = Pattern.compile("]\\((?![a-z]+:)([^)#]+)");

  /** What a page takes for granted. */
  private static final Map<String, String> GIVEN =
      Map.of(
          "jdbc.md",
              "CREATE TABLE orders (id int, day date, customer_id int, amount int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';",
          "transform.md", "CREATE TABLE orders AS SELECT 1 AS customer_id, 5 AS amount;",
          "catalog.md", "CREATE DATABASE IF NOT EXISTS sales;");

  /** Its statements need a Spark installation. */
  private static final String LEFT_OUT = "spark.md";

  @TempDir Path folder;

  @Test
  void everySqlBlockRunsAndGivesTheRowsThatItShows() throws IOException {
    assumeTrue(Commands.installed("g++"), "g++ is not installed");
    Map<String, String> standIns = standIns();
    SkepServer server = SkepServer.shared();
    ProcessBuilder shell =
        Commands.skep(
            "sql",
            "--home",
            server.home(),
            "--no-hiverc",
            "--force",
            "--format=tsv",
            "--no-header",
            "--raw");
    List<String> rows = new ArrayList<>();
    for (Path page : pages()) {
      String name = Project.ROOT.relativize(page).toString().replace('/', '-');
      String sql = page.endsWith(LEFT_OUT) ? "" : sqlOf(page);
      if (!sql.isBlank()) {
        for (var standIn : standIns.entrySet()) {
          sql = sql.replace(standIn.getKey(), standIn.getValue());
        }
        assertThat(sql).as("%s must name no other machine", name).doesNotContain("://");
        sql.lines()
            .filter(line -> line.startsWith("--> "))
            .forEach(line -> rows.add(line.substring(4)));
        String start =
            "CREATE DATABASE manual_%1$s; USE manual_%1$s; RESET; DELETE JARS; DELETE FILES; %2$s"
                .formatted(
                    name.replaceAll("\\W", "_"),
                    GIVEN.getOrDefault(page.getFileName().toString(), ""));
        shell.command().add("-f=" + Files.writeString(folder.resolve(name), start + sql));
      }
    }
    Program.Outcome outcome = Program.start(shell.directory(Project.ROOT.toFile())).finish("");
    List<String> output =
        outcome.output().replace("\t", " | ").replace("\\N", "NULL").lines().toList();
    assertThat(outcome.exitCode())
        .as("%s", output.stream().filter(line -> line.contains(".md")).toList())
        .isZero();
    assertThat(rows).isNotEmpty();
    assertThat(output).containsSubsequence(rows);
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    for (Path page : pages()) {
      LINK.matcher(Files.readString(page).replaceAll("(?s)```.*?```|`[^`]*`", ""))
          .results()
          .forEach(
              link -> assertThat(page.resolveSibling(link.group(1))).as("in %s", page).exists());
    }
  }

  /** Real files for the paths that the manual makes up. */
  private Map<String, String> standIns() throws IOException {
    String jar = Files.copy(Project.EXAMPLES_JAR, folder.resolve("udfs.jar")).toString();
    String words = Files.writeString(folder.resolve("stop words.txt"), "the\n").toString();
    Path library = folder.resolve("libfunctions.so");
    Commands.succeed(
        new ProcessBuilder(
                "g++",
                "-shared",
                "-fPIC",
                "-Isdk/include",
                "examples/native/functions.cc",
                "-o",
                library.toString())
            .directory(Project.ROOT.toFile()));
    return Map.ofEntries(
        Map.entry("/builds/udfs.jar", jar),
        Map.entry("/path/to/skep", Project.ROOT.toString()),
        Map.entry("/data/stop words.txt", words),
        Map.entry("/data/notes", folder.resolve("notes").toString()),
        Map.entry("/scripts/totals.py", Project.RESOURCES.resolve("scripts/totals.py").toString()),
        Map.entry("hdfs://nn/stop-words.txt", words),
        Map.entry("hdfs://namenode/envs/python.tar.gz", jar),
        Map.entry("ivy://com.example:udfs:2.1", jar + "#second.jar"),
        Map.entry("https://files.example.com/geo.jar", jar + "#geo.jar"),
        Map.entry("target/my-udfs.jar", jar),
        Map.entry("~/lookup.txt", words),
        Map.entry("'orders.csv'", "'examples/data/orders.csv'"),
        Map.entry("FILE 'libfunctions.so'", "FILE '" + library + "'"),
        Map.entry("com.example.Strip", "dev.skep.examples.Strip"));
  }

  private static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>(Project.filesUnder(Project.ROOT.resolve("docs"), ".md"));
    pages.addAll(
        List.of(Project.ROOT.resolve("README.md"), Project.ROOT.resolve("examples/README.md")));
    return pages;
  }

  /** The page with all other lines emptied, so that an error names the page's own line. */
  private static String sqlOf(Path page) throws IOException {
    StringBuilder sql = new StringBuilder();
    boolean inside = false;
    for (String line : Files.readAllLines(page)) {
      if (line.startsWith("```")) {
        inside = line.equals("```sql");
      } else if (inside) {
        sql.append(line);
      }
      sql.append('\n');
    }
    return sql.toString();
  }
}
