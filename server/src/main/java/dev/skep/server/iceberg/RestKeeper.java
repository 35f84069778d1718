package dev.skep.server.iceberg;

import com.google.common.collect.Maps;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.table.Commit;
import dev.skep.server.table.Connector;
import dev.skep.storage.Uris;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * A table's place in a REST catalog.
 *
 * @param loaded null for a table that the statement creates
 */
record RestKeeper(RestCatalog rest, StoredTable entry, org.apache.iceberg.@Nullable Table loaded)
    implements Keeper {
  static StoredTable entry(Table table) {
    return new StoredTable("rest:" + table.name(), table, "", Instant.EPOCH, Instant.EPOCH, 0, 0);
  }

  static StoredTable entry(QualifiedName name, org.apache.iceberg.Table table) {
    List<TableColumn> columns;
    try {
      columns = IcebergTypes.columns(table.schema().columns());
    } catch (SkepException _) {
      // It is still listed, and a query is told the reason.
      columns = List.of();
    }
    Map<String, String> properties =
        new HashMap<>(
            Maps.filterKeys(
                table.properties(),
                key -> key.equals(Table.COMMENT) || key.equals(Descriptions.PURGE)));
    properties.put(Table.TYPE, Table.ICEBERG);
    return entry(
        new Table(
            name,
            Table.Kind.EXTERNAL_TABLE,
            false,
            columns,
            List.of(),
            Descriptions.hives(Map.of()),
            properties,
            Uris.absolute(table.location()),
            null));
  }

  @Override
  public Optional<String> refusal(Connector.Action action) {
    return rest.whyReadOnly(entry.table().name().database());
  }

  @Override
  public org.apache.iceberg.Table load() {
    return Objects.requireNonNull(loaded);
  }

  @Override
  public Optional<Transaction> create(Table declared) {
    if (declared.properties().containsKey(Table.METADATA_LOCATION)
        || declared.properties().containsKey(Descriptions.CATALOG)) {
      throw Failures.unsupported("attaching another catalog's table in " + rest.title());
    }
    Schema schema = Descriptions.schema(declared);
    return Optional.of(
        rest.catalog()
            .buildTable(RestCatalog.identifier(declared.name()), schema)
            .withPartitionSpec(Descriptions.spec(declared, schema))
            .withLocation(declared.location())
            .withProperties(Maps.filterKeys(declared.properties(), key -> !key.equals(Table.TYPE)))
            .createTransaction());
  }

  @Override
  public void register(Optional<Transaction> created, Commit commit) {
    created.orElseThrow().commitTransaction();
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) {
    return List.of(change);
  }

  @Override
  public void record(List<Change> changes, Commit commit) {
    for (Change change : changes) {
      switch (change) {
        case Change.DropTable drop ->
            rest.catalog()
                .dropTable(RestCatalog.identifier(drop.table()), entry.table().ownsFiles());
        case Change.AlterTable alter when !alter.table().equals(alter.altered().name()) -> {
          rest.requireWritable(alter.altered().name().database());
          rest.catalog()
              .renameTable(
                  RestCatalog.identifier(alter.table()),
                  RestCatalog.identifier(alter.altered().name()));
        }
        case Change.AlterTable alter ->
            load()
                .updateProperties()
                .set(Descriptions.PURGE, String.valueOf(alter.altered().ownsFiles()))
                .commit();
        default -> throw Failures.unsupported("SET OWNER in " + rest.title());
      }
    }
  }
}
