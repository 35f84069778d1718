package dev.skep.server.table.show;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.Snapshots;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Invocation;
import dev.skep.server.syntax.Name;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a statement names, and fails in Hive's words if it is not there.
 *
 * @param located fills in a database's default location
 * @param warehouse the URI that is shown for tables whose files the catalog lists
 */
public record Lookup(
    Databases databases,
    Tables tables,
    Snapshots snapshots,
    UnaryOperator<Database> located,
    String warehouse) {
  Database database(String name) {
    return databases.find(name).map(located).orElseThrow(() -> Databases.notFound(name));
  }

  List<StoredTable> tablesIn(Invocation call, @Nullable String named) {
    String database = named == null ? call.session().database() : named;
    if (!databases.exists(database)) {
      throw Databases.notFound(database);
    }
    return tables.list(database, call.session().id());
  }

  StoredTable table(Invocation call, Name name) {
    QualifiedName qualified = name.in(call.session().database());
    return tables.find(qualified, call.session().id()).orElseThrow(() -> notFound(qualified));
  }

  Snapshot snapshot(Invocation call, Name name) {
    Table table = table(call, name).table();
    return snapshots
        .find(table.name(), table.temporary() ? call.session().id() : Tables.NO_SESSION)
        .orElseThrow(() -> notFound(table.name()));
  }

  String shown(@Nullable String location) {
    return location == null ? warehouse : location;
  }

  private SkepException notFound(QualifiedName name) {
    return new SkepException(ErrorCode.TABLE_NOT_FOUND, "Table not found " + name);
  }
}
