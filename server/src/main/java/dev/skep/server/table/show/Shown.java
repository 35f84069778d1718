package dev.skep.server.table.show;

import com.google.common.collect.Lists;
import dev.skep.model.Buckets;
import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.table.Connector;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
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

  /** The sizes of their files, if the catalog lists them all. */
  static Optional<LongSummaryStatistics> sizes(Connector connector, List<Partition> partitions) {
    return partitions.stream().anyMatch(partition -> partition.location() != null)
        ? Optional.empty()
        : Optional.of(
            connector
                .splits(Lists.transform(partitions, Partition::values), Domain.ALL)
                .mapToLong(Split::size)
                .summaryStatistics());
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
