package dev.skep.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfinementTest {
  private static SkepServer server;
  private static Connection session;
  @TempDir static Path hidden;

  @BeforeAll
  static void start() throws Exception {
    server = SkepServer.start("--set=worker.hidden-paths=" + hidden);
    session = Unruly.install(server.connect("admin", server.adminPassword()));
    assumeFalse(
        Files.readString(server.home().resolve("logs/skep.0.log")).contains("Workers are"),
        "This system lacks Landlock, or its version that restricts signals");
  }

  @AfterAll
  static void stop() throws SQLException {
    session.close();
    server.close();
  }

  @Test
  void theHomeAndTheConfigurationAreClosed() throws Exception {
    Sql.run(session, "CREATE FUNCTION stored_attempt AS 'fixtures.Attempt'");
    Path home = server.home();
    Path foreign = Files.createDirectory(home.resolve("workers/another"));
    Path link = Files.createSymbolicLink(server.newFolder().resolve("link"), home);
    List<Path> files =
        List.of(
            home.resolve("catalog.db"),
            home.resolve("admin.password"),
            link.resolve("admin.password"),
            Project.filesUnder(home.resolve("store"), "").stream()
                .filter(Files::isRegularFile)
                .findAny()
                .orElseThrow(),
            Project.ROOT.resolve("conf/skep.properties"),
            Path.of("/proc/" + server.process().pid() + "/environ"));
    for (Path file : files) {
      assertThat(attempt("read", file)).as("%s", file).isEqualTo("denied");
    }
    for (Path folder :
        List.of(
            home,
            home.resolve("store"),
            home.resolve("sessions"),
            home.resolve("warehouse"),
            foreign)) {
      assertThat(attempt("list", folder) + " " + attempt("create", folder))
          .as("%s", folder)
          .isEqualTo("denied denied");
    }
  }

  @Test
  void noStatementReachesAHiddenPath() throws Exception {
    Path key = Files.writeString(hidden.resolve("key"), "secret");
    Path linked = server.newFolder();
    Files.createSymbolicLink(linked.resolve("rows"), key);
    Sql.run(
        session,
        "CREATE TABLE loot (s string)",
        "CREATE EXTERNAL TABLE linked (s string) LOCATION '" + linked + "'");
    for (String sql :
        List.of(
            "ADD FILE " + key,
            "ADD FILE " + hidden.getParent(),
            "ADD FILE " + linked + "/rows",
            "CREATE TABLE owner (s string) LOCATION '" + hidden + "'",
            "LOAD DATA INPATH '" + key + "' INTO TABLE loot",
            "LOAD DATA INPATH '" + linked + "' INTO TABLE loot",
            "INSERT OVERWRITE DIRECTORY '" + hidden + "' SELECT 1",
            "SELECT * FROM linked")) {
      assertThatThrownBy(() -> Sql.run(session, sql), sql).hasMessageContaining("hidden path");
    }
    assertThat(key).hasContent("secret");
  }

  @Test
  void theProductIsReadOnlyAndDataFoldersAreOpen() throws Exception {
    assertThat(attempt("create", Project.ROOT.resolve("bin"))).isEqualTo("denied");
    assertThat(attempt("create", Project.ROOT.resolve("engine/target/lib"))).isEqualTo("denied");
    assertThat(attempt("create", server.newFolder())).isEqualTo("allowed");
    assertThat(attempt("create", ".")).isEqualTo("allowed");
  }

  @Test
  void noThreadOfTheDaemonCanBeSignalled() throws Exception {
    String[] threads = new File("/proc/" + server.process().pid() + "/task").list();
    String calls =
        String.join(", ", Stream.of(threads).map(id -> "attempt('signal', '" + id + "')").toList());
    assertThat(Sql.row(session, "SELECT " + calls).split(" \\| ")).containsOnly("denied");
    assertThat(attempt("signal", "$PPID")).isEqualTo("allowed");
  }

  @Test
  void aScriptSetsItsOwnLimitsButNotTheDaemons() throws SQLException {
    String limit = "SELECT TRANSFORM(1) USING 'prlimit --msgqueue=4096 %s' AS word";
    assertThat(Sql.row(session, limit.formatted("echo set"))).isEqualTo("set");
    assertThatThrownBy(() -> Sql.rows(session, limit.formatted("--pid " + server.process().pid())))
        .hasMessageContaining("exit code 1");
    assertThat(Path.of("/proc/" + server.process().pid() + "/limits"))
        .content()
        .doesNotContainPattern("msgqueue size +4096 ");
  }

  @Test
  void theEnvironmentIsScrubbed() throws SQLException {
    assertThat(attempt("environment", "")).contains("PATH").doesNotContain("SKEP_");
  }

  @Test
  void foldersThatAppearBesideTheHomeStillWork() throws Exception {
    Path table = server.home().resolveSibling("made-by-skep");
    Sql.run(
        session,
        "CREATE EXTERNAL TABLE beside (n INT) LOCATION '" + table + "'",
        "INSERT INTO beside VALUES (1)");
    assertThat(Sql.row(session, "SELECT n FROM beside")).isEqualTo("1");

    Path export = server.home().resolveSibling("export");
    Sql.run(session, "INSERT OVERWRITE LOCAL DIRECTORY '" + export + "' SELECT 2");
    assertThat(export).isNotEmptyDirectory();

    Path file = Files.writeString(server.home().resolveSibling("lookup.txt"), "x");
    assertThat(attempt("read", file)).isEqualTo("allowed");
  }

  private static String attempt(String action, Object target) throws SQLException {
    return Sql.row(session, "SELECT attempt('" + action + "', '" + target + "')");
  }
}
