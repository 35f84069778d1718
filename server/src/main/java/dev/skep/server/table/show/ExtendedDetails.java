package dev.skep.server.table.show;

import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Partition;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Command.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The line that DESCRIBE EXTENDED adds: the metastore's Thrift record, as Hive prints it. */
record ExtendedDetails(StoredTable stored, Lookup lookup) {
  List<Row> rows(@Nullable Partition partition) {
    return List.of(
        Row.of("", null, null),
        partition == null
            ? Row.of("Detailed Table Information", Shown.escaped(table()), "")
            : Row.of("Detailed Partition Information", Shown.escaped(partition(partition)), ""));
  }

  private String table() {
    Table table = stored.table();
    return ("Table(tableName:%s, dbName:%s, owner:%s, createTime:%d, lastAccessTime:0, retention:0, sd:%s, partitionKeys:%s, "
            + "parameters:%s, viewOriginalText:%s, viewExpandedText:%s, tableType:%s, %srewriteEnabled:false, catName:hive, ownerType:USER)")
        .formatted(
            table.name().name(),
            table.name().database(),
            stored.owner(),
            stored.createdAt().getEpochSecond(),
            storage(table.location()),
            columns(table.partitionColumns()),
            Shown.properties(stored),
            table.viewText(),
            table.viewText(),
            table.typeName(),
            table.temporary() ? "temporary:true, " : "");
  }

  private String partition(Partition partition) {
    Table table = stored.table();
    return "Partition(values:%s, dbName:%s, tableName:%s, createTime:0, lastAccessTime:0, sd:%s, parameters:{}, catName:hive)"
        .formatted(
            partition.values(),
            table.name().database(),
            table.name().name(),
            storage(partition.location()));
  }

  private String storage(@Nullable String location) {
    Table table = stored.table();
    boolean view = table.viewText() != null;
    return ("StorageDescriptor(cols:%s, location:%s, inputFormat:%s, outputFormat:%s, compressed:false, numBuckets:%d, "
            + "serdeInfo:SerDeInfo(name:null, serializationLib:%s, parameters:%s), bucketCols:%s, sortCols:%s, parameters:{}, "
            + "skewedInfo:SkewedInfo(skewedColNames:[], skewedColValues:[], skewedColValueLocationMaps:{}), storedAsSubDirectories:false)")
        .formatted(
            columns(table.columns()),
            view ? "null" : lookup.shown(location),
            table.storage().inputFormat(),
            table.storage().outputFormat(),
            Shown.bucketCount(table),
            view ? "null" : table.storage().serde(),
            Shown.serdeProperties(table),
            Shown.bucketColumns(table),
            Shown.sortColumns(table));
  }

  private static List<String> columns(List<TableColumn> columns) {
    return columns.stream()
        .map(
            column ->
                "FieldSchema(name:%s, type:%s, comment:%s)"
                    .formatted(
                        column.name(),
                        column.type(),
                        column.comment().isEmpty() ? "null" : column.comment()))
        .toList();
  }
}
