package dev.skep.server.iceberg;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.TableCommit;
import dev.skep.server.table.Commit;
import dev.skep.server.table.Connector;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Skep's own catalog or the metastore. An entry there names a metadata file, or only a folder. */
final class EntryKeeper implements Keeper {
  private static final String BY_PATH = "location_based_table";

  private final Connector connector;
  private final Table entry;
  private final StoreIo io;
  private final boolean byPath;
  private final TableOperations operations;

  /** The first metadata file of a table that is being created. */
  private @Nullable String first;

  EntryKeeper(Connector connector, StoreIo io) {
    this.connector = connector;
    this.entry = connector.stored().table();
    this.io = io;
    this.byPath = BY_PATH.equals(entry.properties().get(Descriptions.CATALOG));
    this.operations =
        byPath ? new FolderOperations(String.valueOf(entry.location()), io) : new Pointer();
  }

  @Override
  public StoredTable entry() {
    return connector.stored();
  }

  @Override
  public Optional<String> refusal(Connector.Action action) {
    return connector.refusal(Connector.Action.DROP);
  }

  @Override
  public org.apache.iceberg.Table load() {
    if (!byPath) {
      requireOwnCatalog();
    }
    if (operations.current() == null) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          entry.name()
              + (byPath
                  ? " has no Iceberg metadata in " + entry.location()
                  : " is marked as an Iceberg table, but has no metadata_location"));
    }
    return new BaseTable(operations, entry.name().toString());
  }

  @Override
  public Optional<Transaction> create(Table declared) {
    if (!byPath) {
      requireOwnCatalog();
    }
    if (operations.current() != null) {
      return Optional.empty();
    }
    Schema schema = Descriptions.schema(declared);
    return Optional.of(
        Transactions.createTableTransaction(
            entry.name().toString(),
            operations,
            TableMetadata.newTableMetadata(
                schema,
                Descriptions.spec(declared, schema),
                Objects.requireNonNull(entry.location()),
                Descriptions.icebergsOwn(declared))));
  }

  @Override
  public void register(Optional<Transaction> created, Commit commit) {
    created.ifPresent(Transaction::commitTransaction);
    TableMetadata metadata = operations.refresh();
    Table recorded =
        pointing(
            entry.edited(
                draft -> {
                  draft.storage = Descriptions.hives(Map.of());
                  draft.location = Uris.absolute(metadata.location());
                  draft.properties.put(
                      "storage_handler", "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler");
                }),
            metadata,
            byPath ? null : metadata.metadataFileLocation());
    record(List.of(new Change.CreateTable(recorded, false, false)), commit);
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) throws IOException {
    // Other tables may use the files of one that forbids collecting them.
    return change instanceof Change.DropTable
            && "false".equalsIgnoreCase(entry.properties().get(TableProperties.GC_ENABLED))
        ? List.of(change)
        : connector.prepare(change, commit);
  }

  @Override
  public void record(List<Change> changes, Commit commit) {
    connector.ledger().record(changes, commit);
  }

  private void requireOwnCatalog() {
    if (entry.properties().get(Descriptions.CATALOG) instanceof String other
        && !other.equals("default_iceberg")
        && !other.equals("hive.catalog")) {
      throw Failures.unsupported("'iceberg.catalog'='" + other + "'");
    }
  }

  /** An entry repeats what listings of many tables show. */
  private static Table pointing(Table entry, TableMetadata metadata, @Nullable String file) {
    return entry.edited(
        draft -> {
          draft.columns = IcebergTypes.columns(metadata.schema().columns());
          for (String key : List.of(Table.COMMENT, TableProperties.GC_ENABLED)) {
            draft.properties.compute(key, (_, _) -> metadata.properties().get(key));
          }
          if (file != null
              && draft.properties.put(Table.METADATA_LOCATION, file) instanceof String old
              && !old.equals(file)) {
            draft.properties.put(BaseMetastoreTableOperations.PREVIOUS_METADATA_LOCATION_PROP, old);
          }
        });
  }

  /** Commits by swapping the entry's metadata file for another. */
  private final class Pointer extends BaseMetastoreTableOperations {
    private boolean asked;

    @Override
    protected String tableName() {
      return entry.name().toString();
    }

    @Override
    public FileIO io() {
      return io;
    }

    @Override
    protected void doRefresh() {
      Table now =
          asked && connector.describe().committed()
              ? connector
                  .ledger()
                  .current(entry())
                  .orElseThrow(() -> TableCommit.conflict(entry.name(), "dropped or renamed"))
              : entry;
      asked = true;
      if ((first != null ? first : now.properties().get(Table.METADATA_LOCATION))
          instanceof String file) {
        refreshFromMetadataLocation(file, 1);
      } else {
        disableRefresh();
      }
    }

    @Override
    protected void doCommit(@Nullable TableMetadata base, TableMetadata metadata) {
      String file = writeNewMetadataIfRequired(base == null, metadata);
      if (base == null) {
        first = file;
        return;
      }
      boolean swapped;
      try {
        swapped =
            connector
                .ledger()
                .swap(entry(), base.metadataFileLocation(), now -> pointing(now, metadata, file));
      } catch (RuntimeException e) {
        throw new CommitStateUnknownException(e);
      }
      if (!swapped) {
        io.deleteFile(file);
        throw new CommitFailedException("%s has changed", entry.name());
      }
    }
  }
}
