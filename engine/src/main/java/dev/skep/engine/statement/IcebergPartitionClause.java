package dev.skep.engine.statement;

import dev.skep.engine.bind.Binder;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.PartitionValues;
import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import dev.skep.model.Point;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.PartitionTerm;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * The PARTITION clause of an INSERT into an Iceberg table, whose partition columns are ordinary
 * ones.
 *
 * @param keys the columns that the clause names
 */
record IcebergPartitionClause(Table table, List<TableColumn> keys) {
  static IcebergPartitionClause of(Table table, ASTNode target) {
    List<PartitionTerm> terms = table.isIceberg() ? PartitionTerm.of(table.storage()) : List.of();
    return new IcebergPartitionClause(
        table,
        Syntax.optional(target, HiveParser.TOK_PARTSPEC).stream()
            .flatMap(clause -> Syntax.children(clause).stream())
            .map(item -> Names.identifier(Syntax.child(item, 0)))
            .distinct()
            .filter(name -> terms.contains(new PartitionTerm("identity", name)))
            .flatMap(name -> table.columns().stream().filter(column -> column.name().equals(name)))
            .toList());
  }

  /** The table as the clause takes it to be. */
  Table asHives() {
    return table.edited(
        draft -> {
          draft.columns.removeAll(keys);
          draft.partitionColumns = keys;
        });
  }

  /**
   * The table's columns in their order: these, which have values, and those that the clause fixes.
   */
  List<Expr> row(Binder binder, List<TableColumn> columns, List<Expr> values, List<String> fixed) {
    return table.columns().stream()
        .map(
            column -> {
              if (columns.contains(column)) {
                return values.get(columns.indexOf(column));
              }
              String text = fixed.get(keys.indexOf(column));
              return (Expr)
                  new Expr.Literal(
                      binder.type(column),
                      text.equals(Partition.NULL_VALUE)
                          ? null
                          : PartitionValues.read(text, binder.type(column)));
            })
        .toList();
  }

  /** Removes the rows that have these values, also if no new one comes. */
  Change emptying(List<String> fixed) {
    Domain rows = Domain.ALL;
    for (int i = 0; i < fixed.size(); i++) {
      TableColumn key = keys.get(i);
      if (!key.type().name().matches("string|int|bigint|date|boolean")) {
        throw Syntax.unsupported(
            "overwriting an Iceberg table's partition by a value of the type " + key.type());
      }
      rows =
          rows.and(
              Domain.of(
                  table.columns().indexOf(key),
                  Point.ofPartition(key.type().kind(), fixed.get(i))
                      .map(point -> Allowed.comparing("=", point))
                      .orElse(Allowed.NULL)));
    }
    return new Change.RemoveRows(table.name(), rows);
  }
}
