package dev.skep.server.table.show;

import com.google.common.collect.Comparators;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.Point;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.model.Type;
import dev.skep.protocol.table.Partition;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.table.Connector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Conditions on partition columns, all of which must hold: {@code PARTITION (a=1, b='x')}, or a
 * WHERE.
 */
final class PartitionClause {
  private record Condition(String column, String operator, String value) {
    @Override
    public String toString() {
      return column + operator + value;
    }
  }

  private final List<Condition> conditions = new ArrayList<>();

  /** Reads the clause if it comes next. */
  static PartitionClause parse(Tokens tokens) {
    PartitionClause clause = new PartitionClause();
    if (tokens.accept("PARTITION", "(")) {
      do {
        String column = tokens.identifier();
        if (tokens.accept("=")) {
          clause.conditions.add(new Condition(column, "=", literal(tokens)));
        }
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    return clause;
  }

  /** Reads comparisons joined by AND. */
  void parseWhere(Tokens tokens) {
    do {
      String column = tokens.identifier();
      StringBuilder operator = new StringBuilder();
      while (tokens.peek("<") || tokens.peek(">") || tokens.peek("=") || tokens.peek("!")) {
        operator.append(tokens.next());
      }
      if (operator.isEmpty()) {
        throw tokens.error("a comparison: only those, joined by AND, are supported here");
      }
      conditions.add(new Condition(column, operator.toString(), literal(tokens)));
    } while (tokens.accept("AND"));
  }

  boolean isEmpty() {
    return conditions.isEmpty();
  }

  Domain domain(Table table) {
    return conditions.stream()
        .map(
            each ->
                Domain.comparing(
                    table, position(table, each.column()), each.operator(), each.value()))
        .reduce(Domain.ALL, Domain::and);
  }

  /** The one partition that the clause names. */
  Partition one(Connector connector) {
    Table table = connector.stored().table();
    return connector.partitions(domain(table)).stream()
        .filter(_ -> conditions.size() == table.partitionColumns().size())
        .findFirst()
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.PARTITION_NOT_FOUND, "Partition not found " + conditions));
  }

  /** The default partition comes last. */
  static Comparator<List<String>> orderBy(Table table, String column) {
    int position = position(table, column);
    Type.Kind kind = table.partitionColumns().get(position).type().kind();
    return Comparator.comparing(
        values -> Point.ofPartition(kind, values.get(position)),
        Comparators.emptiesLast(Comparator.<Point>naturalOrder()));
  }

  private static int position(Table table, String column) {
    int position =
        table.partitionColumns().stream().map(TableColumn::name).toList().indexOf(column);
    if (position < 0) {
      throw new SkepException(
          ErrorCode.SEMANTIC, column + " is not a partition column of " + table.name());
    }
    return position;
  }

  private static String literal(Tokens tokens) {
    tokens.acceptAny("DATE", "TIMESTAMP");
    if (tokens.atString()) {
      return tokens.string();
    }
    String sign = tokens.accept("-") ? "-" : "";
    String word = tokens.identifier();
    return sign + (tokens.accept(".") ? word + "." + tokens.identifier() : word);
  }
}
