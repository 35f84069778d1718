package dev.skep.server.table.show;

import dev.skep.model.Database;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Invocation;
import dev.skep.server.syntax.Name;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.Connector;
import dev.skep.server.table.TableEntry;
import dev.skep.server.table.TableService;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a statement names, and fails in Hive's words if it is not there.
 *
 * @param serdeColumns has a worker find a table's data columns
 */
public record Lookup(
    Catalogs catalogs,
    TableService service,
    BiFunction<Invocation, Table, List<TableColumn>> serdeColumns) {
  private static final String SCHEMA_URL = "avro.schema.url";

  Database database(Invocation call, String name) {
    catalogs.rights(call.session().user()).requireSees(name);
    return service.database(name).orElseThrow(() -> Databases.notFound(name));
  }

  List<TableEntry> tablesIn(Invocation call, @Nullable String named) {
    return catalogs.tables(
        call.session(), database(call, named == null ? call.session().database() : named).name());
  }

  StoredTable table(Invocation call, Name name) {
    return with(call, name, Connector::stored);
  }

  <T> T with(Invocation call, Name name, Function<Connector, T> use) {
    return service.withTable(call, name.in(call.session().database()), use);
  }

  /**
   * The table with the columns that a query would find: the file of an Avro schema may have
   * changed.
   */
  Table current(Invocation call, Table table) {
    String url =
        table
            .properties()
            .getOrDefault(
                SCHEMA_URL, table.storage().serdeProperties().getOrDefault(SCHEMA_URL, "none"));
    if (url.equals("none")) {
      return table;
    }
    try {
      List<TableColumn> columns = serdeColumns.apply(call, table);
      return table.edited(draft -> draft.columns = columns);
    } catch (SkepException e) {
      call.checkCancelled();
      // DESCRIBE is how people find out where the file should be.
      call.warn("The columns are shown as they were last recorded: " + e.detail());
      return table;
    }
  }

  /** Tables whose files the catalog lists are shown as lying in the warehouse. */
  String shown(@Nullable String location) {
    return location == null ? service.warehouse() : location;
  }
}
