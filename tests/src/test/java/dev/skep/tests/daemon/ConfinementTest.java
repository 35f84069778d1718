package dev.skep.tests.daemon;

import static dev.skep.tests.deploy.Commands.installed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Workers on this kernel's Landlock. {@link EarlierLandlockTest} repeats it on earlier versions.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConfinementTest {
  private SkepServer server;
  private Connection session;
  private Path hidden;

  int landlockVersion() {
    return Integer.MAX_VALUE;
  }

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    hidden = folder;
    server =
        SkepServer.unstarted(
            launch ->
                launch
                    .environment()
                    .merge(
                        "SKEP_JAVA_OPTS",
                        " -Dskep.landlock.max=" + landlockVersion(),
                        String::concat),
            "--set=worker.hidden-paths=" + hidden);
    server.restart();
    session = Unruly.install(server.connect("admin", server.adminPassword()));
    assumeFalse(
        Files.readString(server.home().resolve("logs/skep.0.log")).contains("Workers are"),
        "This system cannot confine workers");
  }

  @AfterAll
  void stop() throws SQLException {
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
            "dfs -cat " + key,
            "dfs -cp " + linked + "/rows " + linked + "/copy",
            "dfs -rm -r " + hidden,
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
  @Tag("long")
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

  @Test
  void aDevelopersScriptOrMethodKeepsItsWorkerForThatUser() throws SQLException {
    Sql.run(
        session,
        "CREATE USER dev PASSWORD 'a long password' ROLE developer",
        "CREATE VIEW scripted AS SELECT TRANSFORM(1) USING 'cat' AS word");
    try (Connection developer = server.connect("dev", "a long password")) {
      Sql.rows(developer, "SELECT 'reflect', 'using java_method'");
      assertThat(Sql.rows(session, "SHOW WORKERS")).noneMatch(row -> row.contains("| dev |"));
      Sql.rows(developer, "SELECT * FROM scripted");
      assertThat(Sql.rows(session, "SHOW WORKERS")).anyMatch(row -> row.contains("| dev |"));
    }
  }

  @Test
  void codeChangesTheModesAndSizesOfItsOwnFilesOnly() throws Exception {
    Sql.run(session, "CREATE TABLE kept AS SELECT 1 AS n");
    Path rows =
        Path.of(Sql.row(session, "SELECT INPUT__FILE__NAME FROM kept").replace("file:", ""));
    Path key = Files.writeString(hidden.resolve("mode"), "secret");
    Path own = Files.writeString(server.newFolder().resolve("own"), "abc");
    Path link = Files.createSymbolicLink(own.resolveSibling("link"), key);
    for (Path file : List.of(server.home(), server.home().getParent(), rows, key, link)) {
      Object before = Files.readAttributes(file, "unix:mode,size");
      assertThat(python("os.chmod(p, 0o777)", file)).as("%s", file).isEqualTo("denied");
      assertThat(python("os.truncate(p, 0)", file)).as("%s", file).isEqualTo("denied");
      assertThat(Files.readAttributes(file, "unix:mode,size")).isEqualTo(before);
    }
    assertThat(python("os.fchmod(os.open(p, os.O_RDONLY), 0o777)", rows)).isEqualTo("denied");
    assertThat(python("os.open(p, os.O_RDONLY | os.O_TRUNC)", rows)).isEqualTo("denied");
    assertThat(python("os.setxattr(p, \"user.a\", b\"b\")", key)).isEqualTo("denied");

    assertThat(
            python(
                "os.chdir(os.path.dirname(p)); os.chmod(\"own\", 0o751); os.truncate(p, 1)", own))
        .isEqualTo("allowed");
    assertThat(Files.getPosixFilePermissions(own))
        .isEqualTo(PosixFilePermissions.fromString("rwxr-x--x"));
    assertThat(own).hasContent("a");
  }

  /** Runs a line of Python on the path {@code p}. */
  private String python(String line, Path path) throws Exception {
    assumeTrue(installed("python3"), "python3 is not installed");
    Path script =
        Files.writeString(
            server.newFolder().resolve("attempt.py"),
            """
            import os
            p = "%s"
            try:
                %s
                print("allowed")
            except OSError:
                print("denied")
            """
                .formatted(path, line));
    return Sql.row(session, "SELECT TRANSFORM(1) USING 'python3 " + script + "' AS outcome");
  }

  private String attempt(String action, Object target) throws SQLException {
    return Sql.row(session, "SELECT attempt('" + action + "', '" + target + "')");
  }
}
