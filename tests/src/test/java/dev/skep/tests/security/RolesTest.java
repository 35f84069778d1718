package dev.skep.tests.security;

import static dev.skep.tests.security.Guarded.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Fixtures;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the statements of {@code resources/security}, one a line, as each role. */
class RolesTest {
  private static SkepServer server;
  private static Path data;

  @BeforeAll
  static void createTables() throws Exception {
    server = Guarded.server();
    data = server.newFolder();
    Files.writeString(data.resolve("words.txt"), "private\n");
    Files.createSymbolicLink(data.resolve("to-home"), server.home());
    Path linked = Files.createDirectories(data.resolve("linked"));
    Files.createSymbolicLink(linked.resolve("rows.txt"), server.home().resolve("admin.password"));
    try (Connection admin = Guarded.admin()) {
      for (String sql : statements("set-up")) {
        Sql.run(admin, sql);
      }
    }
  }

  @Test
  void aReaderQueriesAndCallsPermanentFunctions() throws Exception {
    try (Connection reader = connect("reader")) {
      for (String sql : statements("reader-may")) {
        Sql.run(reader, sql);
      }
      assertThat(Sql.row(reader, "SELECT roles.trim_it(' a '), n FROM roles.v")).isEqualTo("a | 1");
      assertThat(Sql.rows(reader, "SHOW SESSIONS")).allMatch(row -> row.contains("reader"));
    }
  }

  @Test
  void aReaderRunsNoCodeReadsNoFileAndChangesNothing() throws Exception {
    try (Connection reader = connect("reader")) {
      assertRefused(reader, "developer-only");
      assertRefused(reader, "admin-only");
      assertThat(Sql.rows(reader, "SHOW TABLES IN roles")).containsExactly("e", "p", "t", "v");
      assertThat(Sql.row(reader, "SELECT * FROM roles.t")).isEqualTo("1 | one");
    }
  }

  @Test
  void xpathStaysInsideItsDocument() throws Exception {
    Path dtd = Files.writeString(data.resolve("words.dtd"), "<!ENTITY word 'private'>");
    try (Connection reader = connect("reader")) {
      for (String function : List.of("xpath", "xpath_string", "xpath_boolean", "xpath_number")) {
        String outside =
            "SELECT %s('<!DOCTYPE a SYSTEM \"%s\"><a>&word;</a>', 'a/text()')"
                .formatted(function, dtd.toUri());
        assertThatThrownBy(() -> Sql.rows(reader, outside)).hasMessageContaining("External DTD");
        String property =
            "SELECT %s('<a/>', concat('system-pro', 'perty (\"user.dir\")'))".formatted(function);
        assertThatThrownBy(() -> Sql.rows(reader, property))
            .hasMessageContaining("Not supported: system-property()");
      }
      assertThat(
              Sql.row(
                  reader,
                  "SELECT xpath_string('<!DOCTYPE system-property [<!ENTITY own \"mine\">"
                      + "<!ENTITY file SYSTEM \"%s\">]>"
                          .formatted(data.resolve("words.txt").toUri())
                      + "<system-property>&own;&file;</system-property>', 'system-property')"))
          .isEqualTo("mine");
    }
  }

  @Test
  void aSpaceDoesNotHideAFileSystemsSetting() {
    String url = server.url() + "?hiveconf:%20fs.file.impl=org.apache.hadoop.fs.RawLocalFileSystem";
    assertThatThrownBy(() -> DriverManager.getConnection(url, "reader", PASSWORD))
        .hasMessageContaining("a space at one end");
  }

  @Test
  void aDeveloperLeavesPermanentFunctionsAndUsersAlone() throws Exception {
    try (Connection developer = connect("developer")) {
      Sql.run(
          developer,
          "ADD JAR " + Fixtures.jar("basic"),
          "CREATE TABLE mine AS SELECT 1 AS n",
          "DROP TABLE mine");
      assertThat(Sql.row(developer, "SELECT TRANSFORM(s) USING 'cat' AS x FROM roles.t"))
          .isEqualTo("one");
      assertRefused(developer, "admin-only");
    }
    assertThat(Files.readString(server.home().resolve("logs/audit.log")))
        .contains(
            "\"user\":\"developer\",\"event\":\"add-resource\"", "\"event\":\"create-function\"");
  }

  @Test
  void nobodyNamesAPathInTheHome() throws Exception {
    try (Connection admin = Guarded.admin()) {
      assertRefused(admin, "nobody");
    }
    assertThat(server.home().resolve("admin.password")).exists();
  }

  @Test
  void anAdminCanStepDownAndBack() throws Exception {
    try (Connection admin = Guarded.admin()) {
      Sql.run(admin, "SET ROLE reader");
      assertThat(Sql.row(admin, "SHOW CURRENT ROLES")).isEqualTo("reader");
      assertThatThrownBy(() -> Sql.run(admin, "DROP TABLE roles.t"))
          .hasMessageContaining("Permission denied");
      Sql.run(admin, "set role ADMIN");
      assertThat(Sql.rows(admin, "SHOW USERS")).contains("developer | developer | password");
      assertThatThrownBy(() -> Sql.run(admin, "CREATE USER x 'hunter2'"))
          .hasMessageContaining("PASSWORD")
          .hasMessageNotContaining("hunter2");
    }
  }

  private static void assertRefused(Connection connection, String file) throws IOException {
    SoftAssertions softly = new SoftAssertions();
    for (String sql : statements(file)) {
      String outcome;
      try {
        Sql.run(connection, sql);
        outcome = "It ran";
      } catch (SQLException e) {
        outcome = e.getMessage();
      }
      softly.assertThat(outcome).as(sql).contains("Permission denied");
    }
    softly.assertAll();
  }

  private static List<String> statements(String file) throws IOException {
    return Files.readString(Project.RESOURCES.resolve("security/" + file + ".sql"))
        .replace("@JAR@", Fixtures.jar("basic").toString())
        .replace("@DATA@", data.toString())
        .replace("@HOME@", server.home().toString())
        .replace("@CONF@", Project.ROOT.resolve("conf").toString())
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("--"))
        .toList();
  }

  private static Connection connect(String user) throws SQLException {
    return HiveDriver.connect(server.hive2Url(), user, PASSWORD);
  }
}
