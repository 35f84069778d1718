package dev.skep.server.table.show;

import dev.skep.model.Constraint;
import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.protocol.table.Partition;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Command.Row;
import dev.skep.server.table.Connector;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The sections that DESCRIBE FORMATTED adds, padded as Hive pads them. */
final class FormattedDetails {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss zzz yyyy", Locale.US)
          .withZone(ZoneId.systemDefault());

  private final Connector connector;
  private final StoredTable stored;
  private final Table table;
  private final Lookup lookup;
  private final List<Row> rows = new ArrayList<>();

  /**
   * @param table as the partition has it, if one is described
   */
  FormattedDetails(Connector connector, Table table, Lookup lookup) {
    this.connector = connector;
    this.stored = connector.stored();
    this.table = table;
    this.lookup = lookup;
  }

  static List<Row> heading(String title) {
    return List.of(Row.of("", null, null), Row.of(title, null, null));
  }

  List<Row> rows(@Nullable Partition partition) {
    if (partition == null) {
      table();
    } else {
      partition(partition);
    }
    storage();
    String query = table.viewText();
    if (query != null) {
      rows.addAll(heading("# View Information"));
      query("Original Query:", query);
      query("Expanded Query:", query);
    }
    if (partition == null && !table.constraints().isEmpty()) {
      constraints();
    }
    return rows;
  }

  private void table() {
    rows.addAll(heading("# Detailed Table Information"));
    field("Database:", table.name().database());
    field("OwnerType:", "USER");
    field("Owner:", stored.owner());
    field("CreateTime:", TIME.format(stored.createdAt()));
    field("LastAccessTime:", "UNKNOWN");
    field("Retention:", "0");
    Map<String, String> parameters = Shown.properties(stored);
    if (table.viewText() == null) {
      field("Location:", lookup.shown(table.location()));
      parameters.putAll(
          table.location() == null ? sizes(connector.partitions(Domain.ALL)) : Map.of());
    }
    if (!table.partitionColumns().isEmpty()) {
      parameters.put("numPartitions", String.valueOf(connector.partitionValues(Domain.ALL).size()));
    }
    field("Table Type:", table.typeName());
    parameters("Table Parameters:", parameters);
  }

  private void partition(Partition partition) {
    rows.addAll(heading("# Detailed Partition Information"));
    field("Partition Value:", partition.values().toString());
    field("Database:", table.name().database());
    field("Table:", table.name().name());
    field("CreateTime:", "UNKNOWN");
    field("LastAccessTime:", "UNKNOWN");
    field("Location:", lookup.shown(partition.location()));
    parameters("Partition Parameters:", sizes(List.of(partition)));
  }

  private void storage() {
    rows.addAll(heading("# Storage Information"));
    field("SerDe Library:", table.viewText() == null ? table.storage().serde() : "null");
    field("InputFormat:", table.storage().inputFormat());
    field("OutputFormat:", table.storage().outputFormat());
    field("Compressed:", "No");
    field("Num Buckets:", String.valueOf(Shown.bucketCount(table)));
    field("Bucket Columns:", Shown.bucketColumns(table));
    field("Sort Columns:", Shown.sortColumns(table));
    parameters("Storage Desc Params:", Shown.serdeProperties(table));
  }

  private void query(String label, String query) {
    List<String> lines = query.lines().toList();
    field(label, lines.getFirst());
    lines.stream().skip(1).forEach(line -> rows.add(Row.of("", padded(""), padded(line))));
  }

  private void constraints() {
    rows.addAll(heading("# Constraints"));
    for (Constraint.Kind kind : Constraint.Kind.values()) {
      List<Constraint> ofKind =
          table.constraints().stream().filter(constraint -> constraint.kind() == kind).toList();
      if (!ofKind.isEmpty()) {
        rows.addAll(
            heading(
                switch (kind) {
                  case PRIMARY_KEY -> "# Primary Key";
                  case FOREIGN_KEY -> "# Foreign Keys";
                  case UNIQUE -> "# Unique Constraints";
                  case NOT_NULL -> "# Not Null Constraints";
                  case DEFAULT -> "# Default Constraints";
                  case CHECK -> "# Check Constraints";
                }));
        field("Table:", table.name().toString());
      }
      for (Constraint constraint : ofKind) {
        field("Constraint Name:", constraint.name());
        constraint.columns().forEach(column -> field("Column Name:", column));
        if (kind == Constraint.Kind.DEFAULT || kind == Constraint.Kind.CHECK) {
          field(
              kind == Constraint.Kind.CHECK ? "Check Value:" : "Default Value:",
              constraint.detail());
        }
      }
    }
  }

  private Map<String, String> sizes(List<Partition> partitions) {
    return Shown.sizes(connector, partitions)
        .map(
            sizes ->
                Map.of(
                    "numFiles",
                    String.valueOf(sizes.getCount()),
                    "totalSize",
                    String.valueOf(sizes.getSum())))
        .orElse(Map.of());
  }

  private void parameters(String title, Map<String, String> parameters) {
    if (!parameters.isEmpty()) {
      rows.add(Row.of(title, null, null));
      new TreeMap<>(parameters)
          .forEach((key, value) -> rows.add(Row.of("", padded(key), padded(Shown.escaped(value)))));
    }
  }

  private void field(String label, String value) {
    rows.add(Row.of(padded(label), padded(value), null));
  }

  private static String padded(String text) {
    return "%-20s".formatted(text);
  }
}
