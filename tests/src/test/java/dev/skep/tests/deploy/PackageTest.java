package dev.skep.tests.deploy;

import static dev.skep.tests.deploy.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.hive2.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The package, outside the checkout, under a path with spaces and behind a link. */
class PackageTest {
  private static final String NAME = "skep-" + System.getProperty("skep.version");

  @TempDir static Path folder;
  private static Path root;
  private static Path link;

  @BeforeAll
  static void unpack() throws IOException {
    Path parent = Files.createDirectory(folder.resolve("my programs"));
    Path archive = Project.ROOT.resolve("dist/target/" + NAME + ".tar.gz");
    succeed(new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", parent.toString()));
    root = parent.resolve(NAME);
    link = Files.createSymbolicLink(folder.resolve("skep"), root.resolve("bin/skep"));
  }

  @Test
  @Tag("long")
  void beelineRunsTheDemosStatementsOnlyWithThePassword() throws IOException {
    String demo = succeed(packaged(Commands.skep("demo")));
    String[] answers = {"| doop ", "| hiveUDF ", " 153.33333333333334 "};
    assertThat(demo).contains(answers).doesNotContain(Project.ROOT.toString());
    List<String> statements =
        Pattern.compile("(?ms)^skep> (.*?;)$")
            .matcher(demo)
            .results()
            .map(found -> found.group(1))
            .toList();
    Path script = Files.write(folder.resolve("demo.sql"), statements);

    try (SkepServer server = SkepServer.unstarted(PackageTest::packaged)) {
      server.restart();
      String url = server.hive2Url();
      Program without = Program.beeline("-u", url, "-n", "admin", "-f", script.toString());
      Program with =
          Program.beeline(
              "-u", url, "-n", "admin", "-p", server.adminPassword(), "-f", script.toString());
      Program.Outcome refused = without.finish("");
      Program.Outcome ran = with.finish("");
      assertThat(refused.output()).contains("Error validating the login").doesNotContain(answers);
      assertThat(refused.exitCode()).isNotZero();
      assertThat(ran.output()).contains(answers);
      assertThat(ran.exitCode()).isZero();
    }
  }

  @Test
  void itHoldsWhatUsersNeedAndNoLargeJarTwice() throws IOException {
    for (String file :
        List.of(
            "conf/skep.properties",
            "conf/skep.service",
            "docs/settings.md",
            "jdbc/skep-jdbc.jar",
            "lib/hive-lib/httpclient.jar",
            "lib/s3/hadoop-aws.jar",
            "licenses/hive-exec/META-INF/NOTICE",
            "sdk/include/udf/udf.h")) {
      assertThat(root.resolve(file)).isRegularFile();
    }
    assertThat(root.resolve("licenses/THIRD-PARTY.txt"))
        .content()
        .contains("org.duckdb:duckdb_jdbc");
    assertThat(Project.filesUnder(root, ".jar"))
        .filteredOn(jar -> jar.toFile().length() > 5 << 20)
        .extracting(Path::getFileName)
        .doesNotHaveDuplicates();
  }

  @Test
  void itTellsItsVersionAndStartsAProject() throws IOException {
    assertThat(succeed(packaged(Commands.skep("--version"))).strip())
        .isEqualTo(NAME.replace("skep-", "Skep ").replace("-SNAPSHOT", ""));
    succeed(packaged(Commands.skep("new", "greet")));
    assertThat(folder.resolve("greet/lib/skep-sdk.jar")).isRegularFile();
  }

  @Test
  void bashCompletesCommandsAndOptions() throws IOException {
    Files.writeString(folder.resolve("completion"), succeed(packaged(Commands.skep("completion"))));
    String script =
        """
        source completion
        COMP_WORDS=(skep ba); COMP_LINE='skep ba' COMP_CWORD=1 _complete_skep
        echo "${COMPREPLY[@]}"
        COMP_WORDS=(skep server --hi); COMP_LINE='skep server --hi' COMP_CWORD=2 _complete_skep
        echo "${COMPREPLY[@]}"
        """;
    assertThat(succeed(new ProcessBuilder("bash", "-c", script).directory(folder.toFile())))
        .contains("backup", "--hive2-port");
  }

  private static ProcessBuilder packaged(ProcessBuilder skep) {
    skep.command().set(0, link.toString());
    skep.environment().remove("SKEP_SKIP_BUILD");
    skep.environment().put("SKEP_CACHE", "off");
    return skep.directory(folder.toFile());
  }
}
