package dev.skep.registry;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** Brings a catalog's schema up to this release's. */
final class Migrations {
  /** The number of the last file in {@code migration/}. */
  static final int LATEST = 6;

  static final String HISTORY = "schema_history";

  private Migrations() {}

  static void apply(DataSource database) {
    int found = version(database);
    if (found > LATEST) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "The catalog was written by a newer release of Skep (schema %d; this release knows up to %d). Upgrade Skep."
              .formatted(found, LATEST));
    }
    // Flyway is slow to load, and most starts have nothing to migrate.
    if (found < LATEST) {
      Flyway.configure()
          .dataSource(database)
          .table(HISTORY)
          .locations("classpath:dev/skep/registry/migration")
          .failOnMissingLocations(true)
          .load()
          .migrate();
    }
  }

  private static int version(DataSource database) {
    try (Connection connection = database.getConnection();
        ResultSet tables =
            connection.getMetaData().getTables(null, connection.getSchema(), HISTORY, null)) {
      if (!tables.next()) {
        return 0;
      }
      try (Statement statement = connection.createStatement();
          ResultSet latest =
              statement.executeQuery(
                  "SELECT max(CAST(version AS INTEGER)) FROM " + HISTORY + " WHERE success")) {
        return latest.next() ? latest.getInt(1) : 0;
      }
    } catch (SQLException e) {
      throw Catalog.unreadable(e);
    }
  }
}
