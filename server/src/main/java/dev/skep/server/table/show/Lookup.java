package dev.skep.server.table.show;

import dev.skep.model.Database;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Invocation;
import dev.skep.server.syntax.Name;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.Connector;
import dev.skep.server.table.TableEntry;
import dev.skep.server.table.TableService;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds what a statement names, and fails in Hive's words if it is not there. */
public record Lookup(Catalogs catalogs, TableService service) {
  Database database(String name) {
    return service.database(name).orElseThrow(() -> Databases.notFound(name));
  }

  List<TableEntry> tablesIn(Invocation call, @Nullable String named) {
    return catalogs.tables(
        call.session(), database(named == null ? call.session().database() : named).name());
  }

  StoredTable table(Invocation call, Name name) {
    return with(call, name, Connector::stored);
  }

  <T> T with(Invocation call, Name name, Function<Connector, T> use) {
    return service.withTable(call, name.in(call.session().database()), use);
  }

  /** Tables whose files the catalog lists are shown as lying in the warehouse. */
  String shown(@Nullable String location) {
    return location == null ? service.warehouse() : location;
  }
}
