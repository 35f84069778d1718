package dev.skep.server.table.show;

import dev.skep.model.Database;
import dev.skep.server.session.Command;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Tokens;
import java.util.Arrays;
import java.util.List;

/** DESCRIBE DATABASE [EXTENDED]. */
final class DescribeDatabase {
  private static final String[] LABELS = {
    "db_name",
    "comment",
    "location",
    "managedlocation",
    "owner_name",
    "owner_type",
    "connector_name",
    "remote_dbname",
    "parameters"
  };

  private DescribeDatabase() {}

  static Command parse(Tokens tokens, Lookup lookup) {
    int width = tokens.accept("EXTENDED") ? LABELS.length : LABELS.length - 1;
    String name = tokens.identifier();
    return Command.query(
        Role.READER,
        Command.strings(Arrays.copyOf(LABELS, width)),
        call -> {
          Database database = lookup.database(call, name);
          Command.Row row =
              Command.Row.of(
                  name,
                  database.comment(),
                  database.location(),
                  lookup.service().warehouse(),
                  database.owner(),
                  "USER",
                  "",
                  "",
                  database.properties().isEmpty() ? "" : database.properties());
          return List.of(new Command.Row(row.cells().subList(0, width)));
        });
  }
}
