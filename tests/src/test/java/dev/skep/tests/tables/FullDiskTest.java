package dev.skep.tests.tables;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.Await;
import dev.skep.tests.SkepServer;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A server whose home is a small file system of its own. */
@Tag("long")
class FullDiskTest {
  /** The link lets the test see into the server's mount namespace. */
  private static final String MOUNT =
      """
      mkdir "$0.disk" && mount -t tmpfs -o size=400m,mode=700 none "$0.disk" &&
      ln -s "/proc/$$/root$0.disk" "$0" && exec "$@"
      """;

  @Test
  void dropFreesAFullDisk() throws Exception {
    assumeTrue(
        new ProcessBuilder("sh", "-c", "unshare -rm true").start().waitFor() == 0,
        "this account may not make a mount namespace");
    try (SkepServer server = SkepServer.unstarted(FullDiskTest::onSmallDisk, "--no-auth")) {
      server.restart();
      Path inside = server.home();
      try (Connection connection = server.connect("main")) {
        for (String table : List.of("TABLE listed", "TABLE folder", "TABLE kept")) {
          run(
              connection,
              (table.endsWith("folder")
                      ? "CREATE EXTERNAL "
                          + table
                          + " TBLPROPERTIES ('external.table.purge'='true')"
                      : "CREATE " + table)
                  + " AS SELECT uuid() AS u FROM (SELECT explode(split(space(99999), ' '))) many");
        }
        for (String table : List.of("listed", "folder")) {
          fill(inside.resolve("filler"));
          assertThatThrownBy(() -> run(connection, "INSERT INTO kept SELECT * FROM kept"))
              .hasMessageContaining("space");
          fill(inside.resolve("filler"));

          run(connection, "DROP TABLE " + table);

          Await.until("the files are gone", () -> inside.toFile().getUsableSpace() > 1_000_000);
        }
        assertThat(rows(connection, "SHOW TABLES")).containsExactly("kept");
        assertThat(row(connection, "SELECT count(*) FROM kept")).isEqualTo("100000");
      }
    }
  }

  private static void onSmallDisk(ProcessBuilder server) {
    List<String> command = server.command();
    int at = command.indexOf("--home") + 1;
    String home = command.set(at, command.get(at) + ".disk");
    command.addAll(0, List.of("unshare", "-rm", "sh", "-c", MOUNT, home));
  }

  private static void fill(Path file) {
    assertThatThrownBy(
            () -> {
              try (OutputStream out =
                  Files.newOutputStream(
                      file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                while (true) {
                  out.write(new byte[4096]);
                }
              }
            })
        .hasMessageContaining("No space");
  }
}
