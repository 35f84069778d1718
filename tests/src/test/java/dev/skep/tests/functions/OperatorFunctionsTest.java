package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator gives every session: jars in the home and in the settings, and the hiverc. */
class OperatorFunctionsTest {
  @TempDir static Path conf;
  private static SkepServer server;
  private static Connection admin;

  @BeforeAll
  static void start() throws Exception {
    Files.copy(version(1), conf.resolve("declared.jar"));
    Files.writeString(
        conf.resolve("skep.properties"),
        "functions.jars = declared.jar\nfunctions.packages = live\n");
    server = SkepServer.start(conf);
    admin = server.connect("admin", server.adminPassword());
    run(admin, "CREATE USER ann PASSWORD 'a long password' ROLE reader");
  }

  @AfterEach
  void removeHiverc() throws Exception {
    Files.deleteIfExists(conf.resolve("hiverc"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void followsADeclaredJarAndKeepsTheLastGoodOne() throws Exception {
    try (Connection ann = reader()) {
      assertThat(row(ann, "SELECT edition()")).isEqualTo("1");

      Files.move(version(2), conf.resolve("declared.jar"), ATOMIC_MOVE);
      Await.until("the new jar is in use", () -> row(ann, "SELECT edition()").equals("2"));

      Files.writeString(conf.resolve("declared.jar"), "not a jar");
      Await.until(
          "the bad jar is logged", () -> server.log().contains("declared.jar is not a jar"));
      assertThat(row(ann, "SELECT `_builtins`.edition()")).isEqualTo("2");
    }
  }

  @Test
  void makesBuiltinsOfTheJarsInTheHome() throws Exception {
    Path folder = Files.createDirectories(server.home().resolve("functions"));
    Files.writeString(folder.resolve("bad.jar"), "not a jar");
    Files.copy(Fixtures.jar("packages"), folder.resolve("good.jar"));
    String listing = "SHOW FUNCTIONS IN _builtins LIKE 'seven|twin'";

    Await.until("the jar is loaded", () -> !rows(admin, listing).isEmpty());

    assertThat(rows(admin, listing)).containsExactly("INT | seven() | BUILTIN | true");
    assertThat(row(admin, "SELECT shout('a'), fine()")).isEqualTo("a! | 1");
    for (String problem : List.of("bad.jar is not a jar", "Needy", "both named twin")) {
      Await.until("the log says " + problem, () -> server.log().contains(problem));
    }

    run(admin, "CREATE FUNCTION shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'");
    assertThat(row(admin, "SELECT shout('a'), `_builtins`.shout('a')")).isEqualTo("A | a!");
  }

  @Test
  void runsTheHivercForAReaderWhoGainsNoRightsByIt() throws Exception {
    Files.writeString(
        conf.resolve("hiverc"),
        Files.readString(Project.ROOT.resolve("examples/macros.sql"))
            + "ADD JAR %s;\nCREATE TEMPORARY FUNCTION s AS 'dev.skep.examples.Strip';\nSET team=bees"
                .formatted(Project.EXAMPLES_JAR));

    try (Connection ann = reader()) {
      assertThat(row(ann, "SELECT s(' a '), with_tax(10, 19), '${hiveconf:team}'"))
          .isEqualTo("a | 11.9 | bees");
      assertThatThrownBy(() -> run(ann, "ADD JAR " + Project.EXAMPLES_JAR))
          .hasMessageContaining("developer");
    }
  }

  @Test
  void refusesSessionsWhileTheHivercFails() throws Exception {
    Files.writeString(conf.resolve("hiverc"), "SET a=b;\nUSE nowhere;\n");

    assertThatThrownBy(OperatorFunctionsTest::reader)
        .hasMessageContainingAll("hiverc", "Line 2", "nowhere");
  }

  private static Connection reader() throws Exception {
    return server.connect("ann", "a long password");
  }

  private static Path version(int number) throws Exception {
    Path sources = Files.createDirectories(conf.resolve("version" + number));
    Files.writeString(
        sources.resolve("Edition.java"),
        """
        package live;
        public class Edition extends org.apache.hadoop.hive.ql.exec.UDF {
          public int evaluate() { return %d; }
        }
        """
            .formatted(number));
    return Fixtures.build(sources, conf.resolve("version" + number + ".jar"));
  }
}
