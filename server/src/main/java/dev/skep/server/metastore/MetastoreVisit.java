package dev.skep.server.metastore;

import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Invocation;
import dev.skep.server.table.AttachedCatalog;
import dev.skep.server.table.Commit;
import dev.skep.server.table.Connector;
import dev.skep.server.table.Listings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The metastore as one statement uses it. */
final class MetastoreVisit implements AttachedCatalog.Visit {
  private final Metastore metastore;
  private final Invocation invocation;
  private final Listings listings;
  private final Map<QualifiedName, Optional<MetastoreConnector>> opened = new HashMap<>();
  private @Nullable ReadTransaction transaction;

  MetastoreVisit(Metastore metastore, Invocation invocation, Listings listings) {
    this.metastore = metastore;
    this.invocation = invocation;
    this.listings = listings;
  }

  @Override
  public Optional<Connector> open(QualifiedName name) {
    return seen(name).map(Connector.class::cast);
  }

  @Override
  public Connector creating(Table table) {
    metastore.requireWritable(table.name().database());
    // An Iceberg table keeps its constraints itself.
    MetastoreCommit.requireStorable(
        table.isIceberg() ? table.edited(draft -> draft.constraints.clear()) : table);
    if (table.kind() == Table.Kind.MANAGED_TABLE) {
      throw new SkepException(ErrorCode.UNSUPPORTED, "a managed table in the metastore");
    }
    var record = new io.trino.hive.thrift.metastore.Table();
    ThriftTables.describe(table, record);
    return connect(HiveTable.of(record), false);
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) {
    if (change instanceof Change.CreateDatabase create) {
      commit.folders().check(create.database().location());
    }
    return List.of(change);
  }

  @Override
  public void record(List<Change> changes, Commit commit) {
    new MetastoreCommit(this, invocation.session().user().name()).record(changes);
    commit.settle();
  }

  @Override
  public void close() {
    if (transaction != null) {
      transaction.close();
    }
  }

  @Override
  public Optional<Table> current(StoredTable seen) {
    return metastore.table(seen.table().name()).map(HiveTable::table);
  }

  @Override
  public boolean swap(StoredTable seen, String expected, UnaryOperator<Table> edit) {
    return new PointerSwap(metastore, invocation, seen.table().name()).swap(expected, edit);
  }

  /** The table as the statement first saw it. */
  Optional<MetastoreConnector> seen(QualifiedName name) {
    return opened.computeIfAbsent(
        name, _ -> metastore.table(name).map(found -> connect(found, true)));
  }

  Metastore metastore() {
    return metastore;
  }

  Listings listings() {
    return listings;
  }

  ReadTransaction transaction() {
    if (transaction == null) {
      transaction =
          new ReadTransaction(metastore.client(), invocation, metastore.settings().timeout());
    }
    return transaction;
  }

  PartitionFinder finder(Table table) {
    return new PartitionFinder(metastore.client(), table, invocation::checkCancelled);
  }

  private MetastoreConnector connect(HiveTable hive, boolean exists) {
    return new MetastoreConnector(this, hive, finder(hive.table()), exists);
  }
}
