package dev.skep.server.metastore;

import static java.util.Objects.requireNonNull;

import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.table.Commit;
import dev.skep.server.table.Connector;
import dev.skep.server.table.FolderWrites;
import dev.skep.server.table.Ledger;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table or view of the metastore: folders, each with the format and columns that it was written
 * in.
 */
final class MetastoreConnector implements Connector {
  /** A partition's folder, and how to read it. */
  private record Folder(List<String> values, String location, Split.Layout layout) {}

  private final MetastoreVisit visit;
  private final HiveTable hive;
  private final Table table;
  private final PartitionFinder finder;
  private final boolean exists;
  private @Nullable FolderWrites writes;
  private Split.@Nullable Writes valid;

  /**
   * @param exists false for a table that the statement creates
   */
  MetastoreConnector(MetastoreVisit visit, HiveTable hive, PartitionFinder finder, boolean exists) {
    this.visit = visit;
    this.hive = hive;
    this.table = hive.table();
    this.finder = finder;
    this.exists = exists;
  }

  @Override
  public StoredTable stored() {
    return hive.stored();
  }

  @Override
  public TableSnapshot describe() {
    if (hive.unreadable().isPresent()) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, table.name() + ", which is " + hive.unreadable().get());
    }
    return exists
        ? new TableSnapshot(
            stored().id(),
            table,
            stored().revision(),
            isPartitioned() ? TableSnapshot.UNCOUNTED : 1)
        : TableSnapshot.uncommitted(table);
  }

  @Override
  public List<List<String>> partitionValues(Domain domain) {
    return !isPartitioned() ? List.of(List.of()) : exists ? finder.values(domain) : List.of();
  }

  @Override
  public List<Partition> partitions(Domain domain) {
    return !isPartitioned()
        ? List.of(new Partition(List.of(), table.location()))
        : finder.fetch(partitionValues(domain)).stream()
            .map(found -> new Partition(requireNonNull(found.getValues()), location(found.getSd())))
            .toList();
  }

  @Override
  public Shape shape(List<String> partition) {
    return partition.isEmpty() || !exists
        ? Shape.NONE
        : finder.fetch(List.of(partition)).stream()
            .findFirst()
            .map(found -> found.getSd())
            .map(this::shape)
            .orElse(Shape.NONE);
  }

  @Override
  public Stream<Split> splits(List<List<String>> partitions, Domain domain) {
    if (hive.isTransactional()) {
      if (valid == null) {
        valid = visit.transaction().read(table.name());
      }
      // Only Hive's classes can say which files count, and the worker has those.
      return folders(partitions).stream()
          .map(
              folder ->
                  new Split(
                      visit.listings().readable(folder.location()),
                      0,
                      folder.values(),
                      folder.layout()));
    }
    List<Folder> folders = folders(partitions);
    visit.listings().prefetch(folders.stream().map(Folder::location).toList());
    return folders.stream()
        .flatMap(
            folder ->
                visit.listings().files(folder.location()).stream()
                    .map(
                        file ->
                            new Split(
                                file.location(), file.size(), folder.values(), folder.layout())));
  }

  @Override
  public Optional<String> refusal(Action action) {
    Optional<String> readOnly = visit.metastore().whyReadOnly(table.name().database());
    if (readOnly.isPresent()) {
      return readOnly;
    }
    if (hive.isTransactional()) {
      return Optional.of("it is a transactional table of Hive's, which Skep only reads");
    }
    if (action == Action.CHANGE_ROWS) {
      return Optional.of("it is not transactional. Use INSERT OVERWRITE");
    }
    if ("MATERIALIZED_VIEW".equals(hive.record().getTableType())) {
      return Optional.of("it is a materialized view");
    }
    return switch (action) {
      case WRITE -> HiveTable.whyNoRows(table);
      case ALTER ->
          Optional.of("Spark keeps its description in properties of its own")
              .filter(_ -> SparkTables.isSparks(table.properties()));
      default -> Optional.empty();
    };
  }

  @Override
  public WriteTarget beginWrite(List<String> leading) {
    return writes().begin(leading);
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) throws IOException {
    if (change instanceof Change.WriteFolder write && !write.overwrite() && exists) {
      if (!shape(write.partition()).columns().isEmpty()) {
        throw new SkepException(
            ErrorCode.UNSUPPORTED,
            "adding rows to the partition %s, whose columns are no longer those of %s. Overwrite it, or alter the table with CASCADE"
                .formatted(finder.name(write.partition()), table.name()));
      }
    }
    return writes().prepare(change, commit);
  }

  @Override
  public Ledger ledger() {
    return visit;
  }

  private FolderWrites writes() {
    if (writes == null) {
      writes = new FolderWrites(this);
    }
    return writes;
  }

  private boolean isPartitioned() {
    return !table.partitionColumns().isEmpty();
  }

  private List<Folder> folders(List<List<String>> partitions) {
    if (!isPartitioned()) {
      return Optional.ofNullable(table.location()).stream()
          .map(root -> new Folder(List.of(), root, layout(Shape.NONE)))
          .limit(partitions.size())
          .toList();
    }
    return finder.fetch(partitions).stream()
        .flatMap(
            found ->
                Stream.ofNullable(location(found.getSd()))
                    .map(
                        folder ->
                            new Folder(
                                requireNonNull(found.getValues()),
                                folder,
                                layout(shape(requireNonNull(found.getSd()))))))
        .toList();
  }

  private Shape shape(StorageDescriptor partition) {
    if (SparkTables.isSparks(table.properties())) {
      return Shape.NONE;
    }
    List<TableColumn> columns = ThriftTables.columns(partition.getCols());
    Storage storage = ThriftTables.storage(partition);
    boolean sameTypes =
        columns.stream()
            .map(TableColumn::type)
            .toList()
            .equals(table.columns().stream().map(TableColumn::type).toList());
    return new Shape(
        storage.equals(table.storage()) ? null : storage,
        sameTypes ? List.of() : columns,
        List.of());
  }

  private Split.Layout layout(Shape shape) {
    return new Split.Layout(Split.Origin.FOUND, shape.columns(), shape.storage(), valid);
  }

  private static @Nullable String location(@Nullable StorageDescriptor files) {
    return files == null ? null : ThriftTables.location(files.getLocation());
  }
}
