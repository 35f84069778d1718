package dev.skep.tests.deploy;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.run;
import static dev.skep.tests.deploy.Commands.skep;
import static dev.skep.tests.deploy.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a release stored must open whole in every later one. */
class StoredHomeTest {
  private static final Path STORED = Project.RESOURCES.resolve("homes/0.1.0");

  @Test
  void itsHomeOpens() throws Exception {
    try (SkepServer server = SkepServer.unstarted(_ -> {})) {
      unpack("home.tar.gz", Files.createDirectory(server.home()));
      server.restart();
      try (Connection connection = server.connect("ann", "fixture")) {
        run(connection, "USE shop");
        assertThat(row(connection, "SELECT * FROM tidied")).isEqualTo("doop | 10");
        assertThat(row(connection, "SELECT * FROM kinds"))
            .isEqualTo("12.50 | 2024-02-29 01:02:03.123456789 | {\"é\":[1,2]} | NULL | a/b");
        run(connection, "ALTER FUNCTION tidy ROLLBACK", "INSERT INTO orders SELECT * FROM orders");
        assertThat(row(connection, "SELECT tidy('Ada Byron', '.'), count(*) FROM orders"))
            .matches("A\\.B\\.? \\| 20");
        run(connection, "CREATE USER plain PASSWORD 'fixture' ROLE developer");
      }
      try (Connection connection = server.connect("plain", "fixture")) {
        run(
            connection,
            "USE shop",
            "INSERT INTO orders SELECT * FROM orders",
            "CREATE TABLE extra (n int)",
            "DROP TABLE kinds");
        assertThat(row(connection, "SELECT count(tidy('Ada Byron', '.')) FROM orders"))
            .isEqualTo("40");
      }
    }
  }

  @Test
  void aHomeOfTheSecondFormatOpens() throws Exception {
    try (SkepServer server = SkepServer.unstarted(_ -> {})) {
      unpack("../format-2/home.tar.gz", Files.createDirectory(server.home()));
      server.restart();
      try (Connection clerk = server.connect("ann", "fixture");
          Connection stranger = server.connect("bob", "fixture")) {
        assertThat(row(clerk, "SELECT count(*), sum(price), shop.with_tax(100) FROM shop.stock"))
            .isEqualTo("2 | 130 | 119.0");
        assertThat(row(clerk, "SELECT * FROM shop.total")).isEqualTo("130");
        assertThat(row(stranger, "SHOW DATABASES")).isEqualTo("default");
      }
    }
  }

  @Test
  void itsBackupIsRestored(@TempDir Path backup, @TempDir Path home) throws IOException {
    unpack("backup.tar.gz", backup);
    succeed(skep("restore", "--home", home, backup));
    assertThat(succeed(skep("check", "--home", home))).contains("3 files: 0 damaged");
  }

  private static void unpack(String archive, Path folder) throws IOException {
    succeed(new ProcessBuilder("tar", "-xzf", "" + STORED.resolve(archive), "-C", "" + folder));
  }
}
