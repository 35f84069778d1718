package dev.skep.server.metastore;

import com.google.common.hash.Hashing;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.model.Type;
import dev.skep.registry.table.StoredTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A table or view of the metastore, and what Skep can do with it.
 *
 * @param record as the metastore gave it
 * @param unreadable what it is, if Skep cannot read it
 */
record HiveTable(
    io.trino.hive.thrift.metastore.Table record, StoredTable stored, Optional<String> unreadable) {
  /** The properties that describe the rows of a moment, and that a write makes stale. */
  static final Pattern STATISTIC =
      Pattern.compile(
          "COLUMN_STATS_ACCURATE|numFiles|numFilesErasureCoded|numRows|rawDataSize|totalSize|transient_lastDdlTime|impala\\.lastComputeStatsTime|spark\\.sql\\.statistics\\..*");

  static HiveTable of(io.trino.hive.thrift.metastore.Table record) {
    Table table = ThriftTables.table(record);
    List<String> reasons =
        new ArrayList<>(
            foreignKind(table, ThriftTables.text(record.getViewOriginalText())).stream().toList());
    if (SparkTables.isSparks(table.properties()) && !table.isIceberg()) {
      table = table.edited(draft -> SparkTables.uncover(draft).ifPresent(reasons::add));
    }
    for (TableColumn column : table.allColumns()) {
      if (!isKnown(column.type())) {
        reasons.add(
            "a table whose column %s has the type %s".formatted(column.name(), column.type()));
      }
    }
    Instant created = Instant.ofEpochSecond(record.getCreateTime());
    String altered = table.properties().getOrDefault("transient_lastDdlTime", "");
    // The metastore counts no revisions, so the description stands for itself.
    String description =
        table.edited(draft -> draft.properties.keySet().removeIf(STATISTIC.asMatchPredicate()))
            + " "
            + created;
    long revision = Hashing.farmHashFingerprint64().hashUnencodedChars(description).asLong();
    return new HiveTable(
        record,
        new StoredTable(
            "metastore:" + table.name(),
            table,
            ThriftTables.text(record.getOwner()),
            created,
            altered.matches("\\d{1,10}") ? Instant.ofEpochSecond(Long.parseLong(altered)) : created,
            revision,
            0),
        reasons.stream().findFirst());
  }

  Table table() {
    return stored.table();
  }

  boolean isTransactional() {
    return Boolean.parseBoolean(table().properties().get("transactional"));
  }

  /** Why other programs would misread the files that Skep wrote for a table. */
  static Optional<String> whyNoRows(Table table) {
    if (table.viewText() != null) {
      return Optional.of("it is a view");
    }
    return table.buckets() != null
            || table.properties().containsKey(SparkTables.SCHEMA + ".numBuckets")
        ? Optional.of(
            "it has buckets, into which Skep does not sort rows, and on which Hive's joins rely")
        : Optional.empty();
  }

  private static Optional<String> foreignKind(Table table, String originalText) {
    Map<String, String> properties = table.properties();
    if (table.viewText() != null) {
      // The same text may mean something else in another dialect.
      return Optional.ofNullable(
          originalText.startsWith("/* Presto")
              ? "a view in Trino's SQL"
              : properties.containsKey("view.query.out.numCols") ? "a view in Spark's SQL" : null);
    }
    if (table.isIceberg()) {
      return Optional.empty();
    }
    return Optional.ofNullable(properties.get(Table.TYPE))
        .map(type -> "a table of the type " + type.toLowerCase(Locale.ROOT))
        .or(
            () ->
                Optional.ofNullable(properties.get("storage_handler"))
                    .map(handler -> "a table of the storage handler " + handler));
  }

  private static boolean isKnown(Type type) {
    try {
      return type.parts().stream().allMatch(HiveTable::isKnown);
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
