package dev.skep.bench;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.stream.StreamSupport;

/** One of TPC-H's tables: its columns in HiveQL, and its rows with {@code |} between the fields. */
public record TpcH(String name, String columns, Iterable<String> lines) {
  public static List<TpcH> tables(double scale) {
    return TpchTable.getTables().stream().map(table -> of(table, scale)).toList();
  }

  private static TpcH of(TpchTable<?> table, double scale) {
    return new TpcH(
        table.getTableName(),
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + type(column.getType()))
            .collect(joining(", ")),
        () ->
            StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false)
                .map(TpchEntity::toLine)
                .iterator());
  }

  private static String type(TpchColumnType type) {
    return switch (type.getBase()) {
      case INTEGER -> "int";
      case IDENTIFIER -> "bigint";
      case DATE -> "date";
      case DOUBLE -> "decimal(12,2)";
      case VARCHAR -> "string";
    };
  }
}
