package dev.skep.bench.differential;

import static java.util.stream.Collectors.joining;

import dev.skep.bench.TpcH;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The tables of TPC-H and TPC-DS, at a hundredth of their smallest official size. */
final class TpcTables {
  private static final double SCALE = 0.01;

  /** The two million demographics do not shrink with the scale. This many hold every kind. */
  private static final int DEMOGRAPHICS = 5600;

  private TpcTables() {}

  static void createH(Servers servers) throws IOException, SQLException {
    for (TpcH table : TpcH.tables(SCALE)) {
      servers.table(table.name(), table.columns(), table.lines());
    }
  }

  static void createDs(Servers servers) throws IOException, SQLException {
    for (Table table : Table.getBaseTables()) {
      if (table != Table.DBGEN_VERSION) {
        servers.table(
            table.getName(),
            Arrays.stream(table.getColumns())
                .map(column -> column.getName() + " " + type(column.getType()))
                .collect(joining(", ")),
            () -> lines(table).iterator());
      }
    }
  }

  private static Stream<String> lines(Table table) {
    Session session = Session.getDefaultSession().withScale(SCALE).withTable(table);
    return stream(Results.constructResults(table, session))
        .limit(table == Table.CUSTOMER_DEMOGRAPHICS ? DEMOGRAPHICS : Long.MAX_VALUE)
        .map(rows -> line(table.getColumns(), rows.getFirst()));
  }

  private static String line(Column[] columns, List<String> cells) {
    StringJoiner line = new StringJoiner("|");
    for (int i = 0; i < columns.length; i++) {
      String cell = cells.get(i);
      if (cell != null && columns[i].getName().endsWith("_cdemo_sk")) {
        cell = String.valueOf(Long.parseLong(cell) % DEMOGRAPHICS + 1);
      }
      line.add(cell == null ? Answer.NULL : cell);
    }
    return line.toString();
  }

  private static <T> Stream<T> stream(Iterable<T> items) {
    return StreamSupport.stream(items.spliterator(), false);
  }

  private static String type(ColumnType type) {
    int size = type.getPrecision().orElse(0);
    return switch (type.getBase()) {
      case INTEGER -> "int";
      case IDENTIFIER -> "bigint";
      case DATE -> "date";
      case TIME -> "string";
      case DECIMAL -> "decimal(" + size + "," + type.getScale().orElseThrow() + ")";
      case VARCHAR -> "varchar(" + size + ")";
      case CHAR -> "char(" + size + ")";
    };
  }
}
