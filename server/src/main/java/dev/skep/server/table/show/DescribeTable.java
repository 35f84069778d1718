package dev.skep.server.table.show;

import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.server.session.Command;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.table.Connector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** DESCRIBE [FORMATTED | EXTENDED] of a table, a partition or a column. */
final class DescribeTable implements Command {
  private static final String NO_COMMENT = "from deserializer";

  private final Lookup lookup;
  private final boolean formatted;
  private final boolean extended;
  private final Name name;
  private final PartitionClause clause;
  private final List<String> columnPath = new ArrayList<>();

  DescribeTable(Tokens tokens, Lookup lookup) {
    this.lookup = lookup;
    this.formatted = tokens.accept("FORMATTED");
    this.extended = !formatted && tokens.accept("EXTENDED");
    this.name = tokens.name();
    this.clause = PartitionClause.parse(tokens);
    for (boolean more = !tokens.atEnd(); more; more = tokens.accept(".")) {
      columnPath.add(tokens.identifier());
    }
  }

  @Override
  public Role role() {
    return Role.READER;
  }

  @Override
  public List<ResultColumn> columns() {
    return formatted && !columnPath.isEmpty()
        ? Command.strings("column_property", "value")
        : Command.strings("col_name", "data_type", "comment");
  }

  @Override
  public List<Row> run(Invocation call) {
    return lookup.with(call, name, connector -> describe(call, connector));
  }

  private List<Row> describe(Invocation call, Connector connector) {
    Partition partition = clause.isEmpty() ? null : clause.one(connector);
    Table table =
        lookup.current(
            call,
            (partition == null ? Shape.NONE : connector.shape(partition.values()))
                .of(connector.stored().table()));
    if (!columnPath.isEmpty()) {
      return column(table);
    }
    List<Row> rows = new ArrayList<>(rows(formatted ? table.columns() : table.allColumns()));
    if (!table.partitionColumns().isEmpty()) {
      rows.addAll(FormattedDetails.heading("# Partition Information"));
      rows.add(Row.of("# col_name", "data_type", "comment"));
      rows.addAll(rows(table.partitionColumns()));
    }
    if (formatted) {
      rows.addAll(new FormattedDetails(connector, table, lookup).rows(partition));
    } else if (extended) {
      rows.addAll(new ExtendedDetails(connector.stored(), lookup).rows(partition));
    }
    return rows;
  }

  private List<Row> column(Table table) {
    List<TableColumn> candidates = table.allColumns();
    TableColumn column = find(candidates, columnPath.getFirst());
    for (String field : columnPath.subList(1, columnPath.size())) {
      column = find(column.type().fields(), field);
    }
    if (formatted) {
      List<Row> rows =
          new ArrayList<>(
              List.of(Row.of("col_name", column.name()), Row.of("data_type", column.type())));
      Stream.of(
              "min",
              "max",
              "num_nulls",
              "distinct_count",
              "avg_col_len",
              "max_col_len",
              "num_trues",
              "num_falses",
              "bit_vector")
          .forEach(statistic -> rows.add(Row.of(statistic, "")));
      rows.add(Row.of("comment", comment(column)));
      return rows;
    }
    List<TableColumn> fields = column.type().fields();
    return (fields.isEmpty() ? List.of(column) : fields)
        .stream().map(shown -> Row.of(shown.name(), shown.type(), comment(shown))).toList();
  }

  private static String comment(TableColumn column) {
    return column.comment().isEmpty() ? NO_COMMENT : column.comment();
  }

  private static TableColumn find(List<TableColumn> columns, String name) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.INVALID_COLUMN,
                    "Invalid column reference "
                        + name
                        + ": cannot find it in "
                        + columns.stream().map(TableColumn::name).toList()));
  }

  private static List<Row> rows(List<TableColumn> columns) {
    return columns.stream()
        .map(column -> Row.of(column.name(), column.type(), column.comment()))
        .toList();
  }
}
