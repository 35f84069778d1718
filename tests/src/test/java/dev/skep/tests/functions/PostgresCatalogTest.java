package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Postgres;
import dev.skep.tests.SkepServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresCatalogTest extends CatalogSuite {
  @TempDir static Path store;
  private Postgres postgres;
  private SkepServer server;

  @BeforeAll
  void start() throws Exception {
    postgres = Postgres.start();
    server = startServer();
  }

  @AfterAll
  void stop() throws Exception {
    try (Postgres _ = postgres;
        SkepServer _ = server) {
      // Closes whichever of the two have started.
    }
  }

  @Override
  SkepServer server() {
    return server;
  }

  @Override
  String catalogUrl() {
    return postgres.url();
  }

  @Test
  void twoServersSeeEachOthersChangesAtTheNextStatement() throws SQLException {
    try (SkepServer second = startServer();
        Connection here = server.connectToNewDatabase();
        Connection there = second.connect("main")) {
      run(there, "USE " + row(here, "SELECT current_database()"));
      run(here, create("CREATE FUNCTION", "v1"), "CREATE TABLE t AS SELECT 'first' AS s");
      assertThat(row(there, "SELECT f('a')")).isEqualTo("a v1");

      run(there, create("CREATE OR REPLACE FUNCTION", "v2"));
      assertThat(row(here, "SELECT f('a')")).isEqualTo("a v2");
      assertThat(row(there, "SELECT s FROM t")).isEqualTo("first");

      run(here, "DROP FUNCTION f");
      assertThatThrownBy(() -> row(there, "SELECT f('a')"))
          .hasMessageContaining("Invalid function");
    }
  }

  private SkepServer startServer() {
    return SkepServer.start(
        "--no-auth", "--set=catalog.url=" + postgres.url(), "--set=catalog.store=" + store);
  }
}
