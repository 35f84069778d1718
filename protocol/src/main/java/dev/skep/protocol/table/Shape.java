package dev.skep.protocol.table;

import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a partition's files in the declared format differ from their table's description.
 *
 * @param storage null where it is the table's
 * @param columns empty where they are the table's
 * @param dropped the columns that the table has lost, and whose values the files still hold
 */
public record Shape(@Nullable Storage storage, List<TableColumn> columns, List<String> dropped) {
  public static final Shape NONE = new Shape(null, List.of(), List.of());

  public Split.Layout layout(Split.Origin origin) {
    return new Split.Layout(origin, columns, storage);
  }

  /** Of a file that INSERT wrote with these columns. */
  public Split.Layout written(List<TableColumn> written, Table table) {
    return new Split.Layout(
        Split.Origin.WRITTEN,
        written,
        null,
        null,
        columns.isEmpty() || isBinary(of(table)) ? List.of() : columns);
  }

  /** The table as this partition has it. */
  public Table of(Table table) {
    return table.edited(
        draft -> {
          draft.storage = storage == null ? table.storage() : storage;
          draft.columns = columns.isEmpty() ? table.columns() : columns;
        });
  }

  /** The shape once the table is altered. As in Hive, a partition follows only with CASCADE. */
  public Shape after(Table old, Table altered, boolean cascade) {
    boolean partitioned = !old.partitionColumns().isEmpty();
    Table own = of(old);
    Storage format =
        partitioned && !withoutSchema(own.storage()).equals(withoutSchema(altered.storage()))
            ? own.storage()
            : null;
    boolean follows = columns.isEmpty() && old.columns().equals(altered.columns());
    if (!old.columns().equals(altered.columns())) {
      follows = (cascade || !partitioned) && canBeReadAs(own, altered.columns());
    }
    return new Shape(
        format,
        follows || own.columns().equals(altered.columns()) ? List.of() : own.columns(),
        dropped);
  }

  /** Hive's binary SerDes store bare values, which only the type that wrote them can read. */
  public static boolean canBeReadAs(Table stored, List<TableColumn> wanted) {
    return !isBinary(stored)
        || IntStream.range(0, Math.min(stored.columns().size(), wanted.size()))
            .allMatch(i -> stored.columns().get(i).type().equals(wanted.get(i).type()));
  }

  /**
   * Such a partition's columns cannot follow an append, so they hold only for files in its format.
   */
  public static boolean isBinary(Table stored) {
    return stored.storage().serde().contains("Binary");
  }

  public Shape withColumns(List<TableColumn> others) {
    return new Shape(storage, others, dropped);
  }

  /** An Avro table's schema holds for all of its partitions. */
  private static Storage withoutSchema(Storage storage) {
    Map<String, String> properties = new HashMap<>(storage.serdeProperties());
    properties.keySet().removeIf(key -> key.startsWith("avro.schema."));
    return new Storage(storage.serde(), storage.inputFormat(), storage.outputFormat(), properties);
  }
}
