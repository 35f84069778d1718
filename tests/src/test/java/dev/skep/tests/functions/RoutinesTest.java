package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.SkepServer;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the SQL files cannot show of functions that are written in their statement. */
class RoutinesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(x string COMMENT 'any') RETURNS string COMMENT 'it\\'s' RETURN concat(x, '$', '$', '$', '{v}')",
        "(x string) RETURNS TABLE (y string) RETURN SELECT concat(x, '$$$', '{v}')",
        "(x string) RETURNS string LANGUAGE PYTHON HANDLER 'f' DETERMINISTIC AS 'def f(x):\\n  return x + \"$$$\\{v}\"'",
        " LANGUAGE JAVA AS $$ public class F { @dev.skep.sdk.Scalar(name = \"f\") public static String f(String x) { return x + \"$\" + \"$\" + \"${v}\"; } } $$"
      })
  void theShownStatementCreatesTheSameFunction(String definition) throws Exception {
    try (Connection session = SkepServer.shared().connectToNewDatabase()) {
      run(session, "SET hivevar:v=replaced", "CREATE FUNCTION f" + definition);
      String shown = row(session, "SHOW CREATE FUNCTION f");

      run(session, "DROP FUNCTION f", shown);

      assertThat(row(session, "SHOW CREATE FUNCTION f")).isEqualTo(shown);
      assertThat(row(session, "SELECT f('a')")).isEqualTo("a$$${v}");
    }
  }

  @Test
  void droppingAFunctionNamesWhatNeedsIt() throws Exception {
    try (Connection session = SkepServer.shared().connectToNewDatabase();
        Statement drop = session.createStatement()) {
      run(
          session,
          "CREATE FUNCTION f() RETURNS int RETURN 1",
          "CREATE FUNCTION g() RETURNS int RETURN f()",
          "CREATE VIEW v AS SELECT f() n",
          "CREATE VIEW w AS SELECT 'f()' f");

      drop.execute("DROP FUNCTION f");

      assertThat(drop.getWarnings().getMessage())
          .matches(".*f is gone, and these fail without it: view \\w+\\.v, function \\w+\\.g");
    }
  }

  @Test
  @Tag("long")
  void theLastCallOutlastsARestart() throws Exception {
    try (SkepServer server = SkepServer.start("--no-auth")) {
      run(server.connect("ann"), "CREATE FUNCTION f() RETURNS int RETURN 1");
      assertThat(row(server.connect("bob"), "SELECT f()")).isEqualTo("1");

      server.stop();
      server.restart();

      assertThat(row(server.connect("ann"), "SHOW FUNCTION USAGE f"))
          .matches("default.f \\|  \\|  \\| bob \\| \\d{4}-.*");
    }
  }
}
