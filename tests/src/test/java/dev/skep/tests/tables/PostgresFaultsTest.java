package dev.skep.tests.tables;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Postgres;
import dev.skep.tests.SkepServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A catalog on a real PostgreSQL that breaks off, or does not answer. */
@Tag("long")
class PostgresFaultsTest {
  /** In this mode, every COMMIT is sent as text. */
  private static final String OPTIONS = "&preferQueryMode=simple&options=-c%20lock_timeout=3s";

  @Test
  void aStatementIsReportedAsItTurnedOut() throws Exception {
    try (Postgres postgres = Postgres.installed("any");
        var proxy = new CuttingProxy(postgres.url());
        SkepServer server =
            SkepServer.start("--no-auth", "--set=catalog.url=" + proxy.url() + OPTIONS);
        Connection connection = server.connect("main");
        Connection other = DriverManager.getConnection(postgres.url())) {
      for (String kind : List.of("", "EXTERNAL")) {
        String create = "CREATE " + kind + " TABLE t" + kind + " COMMENT '%s' AS SELECT 7 AS a";
        assertThatThrownBy(() -> run(connection, create.formatted(CuttingProxy.Cut.COMMIT_LOST)))
            .hasMessageContaining("Cannot write the catalog");

        run(connection, create.formatted(CuttingProxy.Cut.ANSWER_LOST));

        assertThat(row(connection, "SELECT a FROM t" + kind)).isEqualTo("7");
      }

      other.setAutoCommit(false);
      run(other, "UPDATE catalog_revision SET revision = revision");
      assertThatThrownBy(() -> run(connection, "DROP TABLE t"))
          .hasMessageContaining("lock timeout");
      other.rollback();
      assertThat(rows(connection, "SHOW TABLES")).containsExactly("t", "texternal");
    }
  }
}
