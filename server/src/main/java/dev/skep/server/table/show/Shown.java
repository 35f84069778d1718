package dev.skep.server.table.show;

import dev.skep.model.Buckets;
import dev.skep.model.Table;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.registry.table.StoredTable;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;

/** What Hive shows of a table beyond what was declared. */
final class Shown {
  private Shown() {}

  static Map<String, String> properties(StoredTable stored) {
    Map<String, String> properties = new TreeMap<>(stored.table().properties());
    properties.remove(Table.NAMES_COLUMNS);
    if (stored.table().kind() == Table.Kind.EXTERNAL_TABLE) {
      properties.put("EXTERNAL", "TRUE");
    }
    properties.put("transient_lastDdlTime", String.valueOf(stored.alteredAt().getEpochSecond()));
    return properties;
  }

  static Map<String, String> serdeProperties(Table table) {
    Map<String, String> properties = new TreeMap<>(table.storage().serdeProperties());
    if (table.kind() != Table.Kind.VIRTUAL_VIEW) {
      properties.putIfAbsent("serialization.format", "1");
    }
    return properties;
  }

  static boolean areListed(List<Partition> partitions) {
    return partitions.stream().allMatch(partition -> partition.location() == null);
  }

  /** The sizes of the files that the catalog lists. */
  static LongSummaryStatistics sizes(Snapshot snapshot, List<Partition> partitions) {
    return partitions.stream()
        .flatMap(
            partition ->
                snapshot.partitions().find(partition.values()).orElseThrow().files().stream())
        .mapToLong(DataFile::size)
        .summaryStatistics();
  }

  static int bucketCount(Table table) {
    Buckets buckets = table.buckets();
    return buckets == null ? -1 : buckets.count();
  }

  static String bucketColumns(Table table) {
    Buckets buckets = table.buckets();
    return buckets == null ? "[]" : buckets.columns().toString();
  }

  static String sortColumns(Table table) {
    Buckets buckets = table.buckets();
    return buckets == null
        ? "[]"
        : buckets.sortedBy().stream()
            .map(sort -> "Order(col:%s, order:%d)".formatted(sort.name(), sort.ascending() ? 1 : 0))
            .toList()
            .toString();
  }

  /** Text on one line, as it would stand in a string literal, but for quotes. */
  static String escaped(String text) {
    StringBuilder escaped = new StringBuilder();
    text.chars()
        .forEach(
            c ->
                escaped.append(
                    switch (c) {
                      case '\\' -> "\\\\";
                      case '\t' -> "\\t";
                      case '\n' -> "\\n";
                      case '\r' -> "\\r";
                      default -> c < ' ' ? "\\u%04X".formatted(c) : String.valueOf((char) c);
                    }));
    return escaped.toString();
  }
}
