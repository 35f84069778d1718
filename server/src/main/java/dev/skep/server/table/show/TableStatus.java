package dev.skep.server.table.show;

import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.protocol.table.Partition;
import dev.skep.server.table.Connector;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** SHOW TABLE EXTENDED. Folders are not listed for it, so their figures are unknown. */
final class TableStatus {
  private TableStatus() {}

  static List<String> lines(Connector connector, PartitionClause clause, Lookup lookup) {
    Table table = connector.stored().table();
    List<Partition> partitions =
        clause.isEmpty() ? connector.partitions(Domain.ALL) : List.of(clause.one(connector));
    boolean view = table.kind() == Table.Kind.VIRTUAL_VIEW;
    boolean partitioned = !table.partitionColumns().isEmpty();
    List<String> lines =
        new ArrayList<>(
            List.of(
                "tableName:" + table.name().name(),
                "owner:" + connector.stored().owner(),
                "location:"
                    + (view
                        ? "null"
                        : lookup.shown(
                            clause.isEmpty()
                                ? table.location()
                                : partitions.getFirst().location())),
                "inputformat:" + table.storage().inputFormat(),
                "outputformat:" + table.storage().outputFormat(),
                "columns:" + TypeText.thrift("columns", table.columns()),
                "partitioned:" + partitioned,
                "partitionColumns:"
                    + (partitioned
                        ? TypeText.thrift("partition_columns", table.partitionColumns())
                        : "")));
    if (!view) {
      Optional<LongSummaryStatistics> listed = Shown.sizes(connector, partitions);
      LongSummaryStatistics sizes = listed.orElseGet(LongSummaryStatistics::new);
      boolean known = listed.isPresent();
      boolean any = sizes.getCount() > 0;
      lines.add("totalNumberFiles:" + (known ? sizes.getCount() : "unknown"));
      lines.add("totalFileSize:" + (known ? sizes.getSum() : "unknown"));
      lines.add("maxFileSize:" + (known ? any ? sizes.getMax() : 0 : "unknown"));
      lines.add("minFileSize:" + (known ? any ? sizes.getMin() : 0 : "unknown"));
      lines.add("lastAccessTime:unknown");
      lines.add("lastUpdateTime:" + connector.stored().alteredAt().toEpochMilli());
    }
    lines.add("");
    return lines;
  }
}
