package dev.skep.server.avatica;

import dev.skep.jdbc.wire.Listing;
import dev.skep.server.metadata.Metadata;
import dev.skep.server.session.Command;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Session;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Starts the operation for a metadata request. */
final class Listings {
  private final Metadata metadata;

  Listings(Metadata metadata) {
    this.metadata = metadata;
  }

  /** The arguments are those of the JDBC method, whose first is the catalog that Skep lacks. */
  Operation start(Session session, Listing listing, List<@Nullable String> arguments) {
    Command command =
        switch (listing) {
          case CATALOGS -> metadata.catalogs();
          case SCHEMAS -> metadata.schemas(arguments.get(1));
          case TABLES ->
              metadata.tables(
                  arguments.get(1),
                  arguments.get(2),
                  arguments.stream().skip(3).map(String::valueOf).toList());
          case TABLE_TYPES -> metadata.tableTypes();
          case COLUMNS -> metadata.columns(arguments.get(1), arguments.get(2), arguments.get(3));
          case TYPE_INFO -> metadata.typeInfo();
          case FUNCTIONS -> metadata.functions(arguments.get(1), arguments.get(2));
        };
    return session.execute("JDBC metadata: " + listing.name().toLowerCase(Locale.ROOT), command);
  }
}
