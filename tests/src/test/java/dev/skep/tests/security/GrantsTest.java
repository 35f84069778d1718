package dev.skep.tests.security;

import static dev.skep.tests.security.Guarded.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Three developers, of whom one owns a database, one is granted parts of it, and one nothing. */
class GrantsTest {
  private static final Map<Character, Connection> USERS = new HashMap<>();
  private static SkepServer server;

  @BeforeAll
  static void connect() throws Exception {
    server = Guarded.server();
    USERS.put('a', Guarded.admin());
    for (String name : List.of("owner", "grantee", "stranger")) {
      Sql.run(
          USERS.get('a'),
          "CREATE USER `%s` PASSWORD '%s' ROLE developer".formatted(name, PASSWORD));
      USERS.put(name.charAt(0), server.connect(name, PASSWORD));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    for (Connection connection : USERS.values()) {
      connection.close();
    }
  }

  @Test
  void eachStatementRunsOnlyForThoseWhoMay() throws Exception {
    String data = server.newFolder().toString();
    SoftAssertions softly = new SoftAssertions();
    for (String line : Files.readAllLines(Project.RESOURCES.resolve("security/grants.sql"))) {
      if (line.isBlank() || line.startsWith("--")) {
        continue;
      }
      String[] parts = line.replace("@DATA@", data).split(" ", 2);
      for (char user : "sgo".toCharArray()) {
        if (parts[0].indexOf(user) < 0) {
          softly
              .assertThat(outcome(user, parts[1]))
              .as(user + " tries " + line)
              .contains("Permission denied");
        }
      }
      softly.assertThat(outcome(parts[0].charAt(0), parts[1])).as(line).isEqualTo("It ran");
    }
    softly.assertAll();
  }

  @Test
  void onlyWhatIsOpenIsListedAndARevokeHoldsAtOnce() throws Exception {
    Connection owner = USERS.get('o');
    Connection grantee = USERS.get('g');
    Sql.run(
        owner,
        "CREATE DATABASE vault",
        "CREATE TABLE vault.shown AS SELECT 1 AS n",
        "CREATE TABLE vault.unseen (n int)",
        "CREATE VIEW vault.unseen_view AS SELECT 1 AS n",
        "GRANT SELECT ON vault.shown TO USER grantee");
    Sql.run(USERS.get('a'), "CREATE FUNCTION vault.unseen_function(x int) RETURNS int RETURN x");

    assertThat(listings(owner)).contains("shown", "unseen_view", "unseen_function");
    assertThat(listings(grantee)).contains("vault", "shown").doesNotContain("unseen");
    assertThat(listings(USERS.get('s'))).doesNotContain("vault");
    assertThat(Sql.rows(grantee, "SHOW TABLES IN vault")).containsExactly("shown");
    assertThat(Sql.row(grantee, "SHOW GRANT USER grantee ON vault.shown"))
        .matches("vault \\| shown .* grantee \\| USER \\| SELECT \\| false .* owner");

    try (PreparedStatement query = grantee.prepareStatement("SELECT n FROM vault.shown")) {
      assertThat(Sql.rows(query.executeQuery())).containsExactly("1");
      Sql.run(owner, "REVOKE SELECT ON vault.shown FROM USER grantee");
      assertThatThrownBy(query::executeQuery).hasMessageContaining("Permission denied");
    }
    assertThatThrownBy(() -> Sql.run(owner, "REVOKE SELECT ON vault.shown FROM USER grantee"))
        .hasMessageContaining("nothing was revoked");

    Sql.run(owner, "SELECT vault.unseen_function(n) FROM vault.shown");
    assertThat(Files.readString(server.home().resolve("logs/audit.log")))
        .containsPattern(
            "\"user\":\"grantee\",\"event\":\"refusal\".*\"tables\":\\[\"vault.shown\"]")
        .containsPattern(
            "\"user\":\"owner\",\"event\":\"statement\".*\"vault.unseen_function@1\".*\"vault.shown\"")
        .contains("\"event\":\"revoke\"");
  }

  private static String listings(Connection user) throws SQLException {
    DatabaseMetaData metadata = user.getMetaData();
    List<String> rows = new ArrayList<>(Sql.rows(metadata.getSchemas()));
    rows.addAll(Sql.rows(metadata.getTables(null, null, null, null)));
    rows.addAll(Sql.rows(metadata.getColumns(null, "vault", null, null)));
    rows.addAll(Sql.rows(metadata.getFunctions(null, "vault", null)));
    for (String sql :
        List.of(
            "DATABASES",
            "FUNCTIONS",
            "FUNCTION DETAILS",
            "FUNCTION USAGE",
            "FUNCTION STATS",
            "GRANT",
            "QUERY HISTORY")) {
      rows.addAll(Sql.rows(user, "SHOW " + sql));
    }
    for (String table : List.of("schemata", "tables", "columns", "views", "routines")) {
      rows.addAll(Sql.rows(user, "SELECT * FROM information_schema.`" + table + "`"));
    }
    return String.join("\n", rows);
  }

  private static String outcome(char user, String sql) {
    try {
      Sql.run(USERS.get(user), sql);
      return "It ran";
    } catch (SQLException e) {
      return e.getMessage();
    }
  }
}
