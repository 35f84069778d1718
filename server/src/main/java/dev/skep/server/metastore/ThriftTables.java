package dev.skep.server.metastore;

import static java.util.Objects.requireNonNull;

import dev.skep.model.Buckets;
import dev.skep.model.QualifiedName;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Order;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Translates between the metastore's records and Skep's. Other programs leave many fields unset.
 */
final class ThriftTables {
  private static final String EXTERNAL = "EXTERNAL";

  private ThriftTables() {}

  static Table table(io.trino.hive.thrift.metastore.Table stored) {
    StorageDescriptor files = Objects.requireNonNullElseGet(stored.getSd(), StorageDescriptor::new);
    Map<String, String> properties = map(stored.getParameters());
    boolean external = Boolean.parseBoolean(properties.remove(EXTERNAL));
    // A materialized view is read as the table that it is.
    boolean view = Table.Kind.VIRTUAL_VIEW.name().equals(stored.getTableType());
    return new Table(
        new QualifiedName(
            requireNonNull(stored.getDbName()), requireNonNull(stored.getTableName())),
        view
            ? Table.Kind.VIRTUAL_VIEW
            : external ? Table.Kind.EXTERNAL_TABLE : Table.Kind.MANAGED_TABLE,
        false,
        columns(files.getCols()),
        columns(stored.getPartitionKeys()),
        storage(files),
        properties,
        view ? null : location(files.getLocation()),
        view ? text(stored.getViewExpandedText()) : null,
        buckets(files),
        List.of());
  }

  static Storage storage(StorageDescriptor files) {
    SerDeInfo serde = Objects.requireNonNullElseGet(files.getSerdeInfo(), SerDeInfo::new);
    return new Storage(
        text(serde.getSerializationLib()),
        text(files.getInputFormat()),
        text(files.getOutputFormat()),
        map(serde.getParameters()));
  }

  static List<TableColumn> columns(@Nullable List<FieldSchema> fields) {
    return fields == null
        ? List.of()
        : fields.stream()
            .map(
                field ->
                    new TableColumn(
                        requireNonNull(field.getName()),
                        requireNonNull(field.getType()),
                        text(field.getComment())))
            .toList();
  }

  /** As Skep spells a folder: without a last slash, and a local one as {@code file:/path}. */
  static @Nullable String location(@Nullable String uri) {
    return uri == null || uri.isEmpty() ? null : new org.apache.hadoop.fs.Path(uri).toString();
  }

  /** Writes a description over a record, whose other fields stay. */
  static void describe(Table table, io.trino.hive.thrift.metastore.Table stored) {
    stored.setDbName(table.name().database());
    stored.setTableName(table.name().name());
    stored.setTableType(table.kind().name());
    stored.setPartitionKeys(fields(table.partitionColumns()));
    stored.setParameters(new HashMap<>(table.properties()));
    if (table.kind() == Table.Kind.EXTERNAL_TABLE) {
      stored.putToParameters(EXTERNAL, "TRUE");
    }
    StorageDescriptor files = Objects.requireNonNullElseGet(stored.getSd(), StorageDescriptor::new);
    stored.setSd(files);
    describe(table.storage(), table.columns(), files);
    files.setLocation(table.location());
    if (table.viewText() instanceof String query) {
      requireNonNull(files.getSerdeInfo()).unsetSerializationLib();
      if (!query.equals(stored.getViewExpandedText())) {
        stored.setViewOriginalText(query);
        stored.setViewExpandedText(query);
      }
    }
    Buckets buckets =
        Objects.requireNonNullElse(table.buckets(), new Buckets(List.of(), List.of(), -1));
    files.setNumBuckets(buckets.count());
    files.setBucketCols(buckets.columns());
    files.setSortCols(
        buckets.sortedBy().stream()
            .map(sort -> new Order(sort.name(), sort.ascending() ? 1 : 0))
            .toList());
  }

  static void describe(Storage storage, List<TableColumn> columns, StorageDescriptor files) {
    files.setCols(fields(columns));
    files.setInputFormat(storage.inputFormat());
    files.setOutputFormat(storage.outputFormat());
    var serde = new SerDeInfo();
    serde.setSerializationLib(storage.serde());
    serde.setParameters(storage.serdeProperties());
    files.setSerdeInfo(serde);
  }

  static Map<String, String> map(@Nullable Map<String, String> stored) {
    return stored == null ? new TreeMap<>() : new TreeMap<>(stored);
  }

  static String text(@Nullable String stored) {
    return Objects.requireNonNullElse(stored, "");
  }

  private static List<FieldSchema> fields(List<TableColumn> columns) {
    return columns.stream()
        .map(
            column -> {
              var field = new FieldSchema();
              field.setName(column.name());
              field.setType(column.type().name());
              field.setComment(column.comment().isEmpty() ? null : column.comment());
              return field;
            })
        .toList();
  }

  private static @Nullable Buckets buckets(StorageDescriptor files) {
    if (files.getNumBuckets() <= 0 || files.getBucketColsSize() == 0) {
      return null;
    }
    List<Order> order = Objects.requireNonNullElse(files.getSortCols(), List.of());
    return new Buckets(
        requireNonNull(files.getBucketCols()),
        order.stream()
            .map(
                sort -> new Buckets.SortColumn(requireNonNull(sort.getCol()), sort.getOrder() == 1))
            .toList(),
        files.getNumBuckets());
  }
}
