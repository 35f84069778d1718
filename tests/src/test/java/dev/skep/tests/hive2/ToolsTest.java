package dev.skep.tests.hive2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.skep.tests.Await;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real command-line clients. */
class ToolsTest {
  private static final SkepServer SERVER = SkepServer.shared();
  private static final String SCRIPT =
      """
      USE tools;
      !tables
      !columns fruit
      SELECT upper(name) AS loud FROM fruit WHERE id = 1;
      """;

  @TempDir Path folder;

  @BeforeAll
  static void createTable() throws SQLException {
    try (Connection connection = SERVER.connect("main")) {
      Sql.run(
          connection,
          "CREATE DATABASE tools",
          "CREATE TABLE tools.fruit (id int, name string)",
          "INSERT INTO tools.fruit VALUES (1, 'fig'), (2, NULL)");
    }
  }

  @Test
  void beelineRunsFilesAndListsMetadata() throws IOException {
    Path first = Files.writeString(folder.resolve("init.sql"), "SET hivevar:word=ripe;\n");
    Path script =
        Files.writeString(folder.resolve("run.sql"), SCRIPT + "SELECT concat('${word}', '!');\n");
    var outcome =
        Program.beeline(
                "-u",
                SERVER.hive2Url(),
                "-n",
                "ann",
                "--outputformat=csv2",
                "-i",
                first.toString(),
                "-f",
                script.toString())
            .finish("");
    assertThat(outcome.output())
        .contains("Apache Hive", ",tools,fruit,TABLE", ",fruit,name,12,STRING", "FIG", "ripe!");
    assertThat(outcome.exitCode()).isZero();
  }

  @Test
  void beelineShowsProgressAndCancelsOnControlC() throws Exception {
    Spinning spinning = new Spinning();
    Program beeline =
        Program.beeline(
            "-u",
            SERVER.hive2Url() + "?hive.server2.in.place.progress=true",
            "-n",
            "ann",
            "-e",
            Spinning.createFunction(),
            "-e",
            spinning.sql());
    try {
      spinning.awaitRunning(true);
      Await.until("Beeline shows progress", () -> beeline.output().contains("PROGRESS"));
      new ProcessBuilder("kill", "-INT", Long.toString(beeline.process().pid())).start().waitFor();
      spinning.awaitRunning(false);
      assertThat(beeline.finish("").output()).contains("Query was cancelled");
    } finally {
      beeline.process().destroyForcibly();
    }
  }

  @Test
  void sqlLineWorksWithBothDrivers() throws IOException {
    Path script = Files.writeString(folder.resolve("run.sql"), SCRIPT);
    for (String url : List.of(SERVER.hive2Url(), SERVER.url())) {
      var outcome =
          Program.sqlLine(
                  "-u", url, "-n", "ann", "-p", "x", "--outputformat=csv", "-f", script.toString())
              .finish("");
      assertThat(outcome.output())
          .contains("'tools','fruit','TABLE'", "'fruit','name','12','STRING'", "'FIG'");
      assertThat(outcome.exitCode()).isZero();
    }
  }

  @Test
  void nodeReadsRowsOverEveryTransport() throws IOException {
    Path project = Project.TARGET.resolve("node");
    Project.copyFolder(Project.ROOT.resolve("tests/src/test/node"), project);
    try {
      var installed =
          run(
              project,
              "npm",
              "install",
              "--ignore-scripts",
              "--no-audit",
              "--no-fund",
              "--prefer-offline");
      assertThat(installed.exitCode()).as(installed.output()).isZero();
    } catch (IOException e) {
      abort("Node and npm are not installed");
    }
    for (String transport : List.of("sasl", "nosasl", "http")) {
      String sql = "SELECT id, name, array(id) AS ids FROM tools.fruit ORDER BY id";
      assertThat(
              run(project, "node", "client.js", String.valueOf(SERVER.hive2Port()), transport, sql)
                  .output())
          .contains(
              "[{\"id\":1,\"name\":\"fig\",\"ids\":[1]},{\"id\":2,\"name\":null,\"ids\":[2]}]");
    }
  }

  private static Program.Outcome run(Path directory, String... command) throws IOException {
    return Program.start(new ProcessBuilder(command).directory(directory.toFile())).finish("");
  }
}
