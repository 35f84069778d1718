package dev.skep.tests.deploy;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static dev.skep.tests.deploy.Commands.fail;
import static dev.skep.tests.deploy.Commands.skep;
import static dev.skep.tests.deploy.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Fixtures;
import dev.skep.tests.Postgres;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One backup is taken of a server that is being written to, and whose home is then deleted. */
class BackupTest {
  @TempDir static Path shared;
  private static Path backup;
  private static String report;
  private static String password;

  @TempDir Path folder;

  @BeforeAll
  static void backUpABusyServer() throws Exception {
    backup = shared.resolve("a backup");
    try (SkepServer server = SkepServer.start()) {
      password = server.adminPassword();
      try (Connection connection = server.connect("admin", password)) {
        run(
            connection,
            "CREATE FUNCTION f AS 'fixtures.Version' USING JAR '" + Fixtures.jar("v1") + "'",
            "CREATE OR REPLACE FUNCTION f AS 'fixtures.Version' USING JAR '"
                + Fixtures.jar("v2")
                + "'",
            "CREATE TABLE managed AS SELECT 0 AS n",
            "CREATE EXTERNAL TABLE in_home (n int) PARTITIONED BY (p string)",
            "INSERT INTO in_home PARTITION (p='é b') VALUES (0)",
            "ALTER TABLE in_home ADD PARTITION (p='empty')",
            "CREATE EXTERNAL TABLE elsewhere (n int) LOCATION '" + server.newFolder() + "'",
            "CREATE TEMPORARY TABLE passing AS SELECT 1 AS n");
        Files.createSymbolicLink(
            server.home().resolve("external/link"), server.home().resolve("admin.password"));

        AtomicBoolean done = new AtomicBoolean();
        FutureTask<Void> writer =
            new FutureTask<>(
                () -> {
                  for (int n = 1; !done.get(); n++) {
                    run(
                        connection,
                        "FROM (SELECT %d AS n) t INSERT OVERWRITE TABLE managed SELECT n INSERT OVERWRITE TABLE in_home PARTITION (p='é b') SELECT n"
                            .formatted(n));
                  }
                  return null;
                });
        Thread.ofPlatform().start(writer);
        try {
          report = succeed(skep("backup", "--home", server.home(), backup));
        } finally {
          done.set(true);
        }
        writer.get();
      }
    }
  }

  @Test
  void itHoldsOnlyWhatIsStoredAndNamesWhatItLeavesOut() {
    assertThat(report).contains("the catalog and 4 files", "the files of default.elsewhere");
    assertThat(report).doesNotContain("in_home");
  }

  @Test
  void noOtherAccountCanReadAnyPartOfIt() throws IOException {
    try (Stream<Path> paths = Files.walk(backup)) {
      for (Path path : paths.toList()) {
        assertThat(Files.getPosixFilePermissions(path))
            .as("%s", path)
            .allMatch(right -> right.name().startsWith("OWNER"));
      }
    }
  }

  @Test
  @Tag("long")
  void itGoesFromSqliteToPostgresAndBackIntoAnotherHome() throws Exception {
    Path second = folder.resolve("second");
    try (Postgres postgres = Postgres.start()) {
      String catalog = "--set=catalog.url=" + postgres.url();
      Path home = folder.resolve("on postgres");
      succeed(skep("restore", "--home", home, catalog, backup));
      assertThat(home.resolve("catalog.db")).doesNotExist();
      assertThat(fail(skep("restore", "--home", home, catalog, backup))).contains("already holds");
      succeed(skep("backup", "--home", home, catalog, second));
      Project.deleteFolder(home);
    }
    try (SkepServer server = SkepServer.unstarted(_ -> {})) {
      succeed(skep("restore", "--home", server.home(), second));
      server.restart();
      try (Connection connection = server.connect("admin", password)) {
        assertThat(rows(connection, "SHOW TABLES"))
            .containsExactly("elsewhere", "in_home", "managed");
        // One statement wrote both tables, so they agree at every moment.
        assertThat(row(connection, "SELECT n, p FROM in_home"))
            .isEqualTo(row(connection, "SELECT n, 'é b' FROM managed"));
        assertThat(row(connection, "SELECT f('a')")).isEqualTo("a v2");
        run(connection, "ALTER FUNCTION f ROLLBACK", "INSERT INTO in_home VALUES (7, 'new')");
        assertThat(row(connection, "SELECT f('a'), count(*) FROM in_home")).isEqualTo("a v1 | 2");
        assertThat(server.home().resolve("external/default.db/in_home/p=new")).isDirectory();
      }
      checkFindsDamage(server.home());
    }
  }

  private static void checkFindsDamage(Path home) throws IOException {
    assertThat(succeed(skep("check", "--home", home))).contains("3 files: 0 damaged");
    Path table = flipABit(home.resolve("warehouse"));
    Path jar = flipABit(home.resolve("store"));
    Files.delete(Project.filesUnder(home.resolve("store"), "").getLast());
    assertThat(fail(skep("check", "--home", home)))
        .contains(
            table + ", a file of table default.managed, has changed",
            jar + ", a file of function default.f, has changed",
            "a file of function default.f, is missing");

    // What is left of a damaged server can still be saved.
    assertThat(fail(skep("backup", "--home", home)))
        .contains("files to " + home.resolve("backups"), table + ", a file", "is missing");
  }

  @Test
  void aDamagedBackupIsRefusedBeforeAnythingIsWritten() throws IOException {
    Path copy = folder.resolve("copy");
    Path home = folder.resolve("home");
    Project.copyFolder(backup, copy);
    Path damaged = flipABit(copy.resolve("external"));
    assertThat(fail(skep("restore", "--home", home, copy))).contains(damaged + " has changed");
    assertThat(fail(skep("check", "--backup", copy))).contains("4 files: 1 damaged");
    assertThat(fail(skep("restore", "--home", home, folder))).contains("no finished backup");
    assertThat(fail(skep("backup", "--home", home))).contains("is not the home of a server");
    assertThat(home).doesNotExist();
  }

  private static Path flipABit(Path area) throws IOException {
    Path file = Project.filesUnder(area, "").getFirst();
    byte[] content = Files.readAllBytes(file);
    content[content.length / 2] ^= 1;
    return Files.write(file, content);
  }
}
