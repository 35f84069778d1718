package dev.skep.server.table.show;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Partition;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.server.syntax.Tokens;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Conditions on partition columns, all of which must hold: {@code PARTITION (a=1, b='x')}, or a
 * WHERE.
 */
final class PartitionClause {

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE]-?\\d{1,3})?");

  private record Condition(String column, String operator, IntPredicate accepts, String value) {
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
          clause.conditions.add(new Condition(column, "=", order -> order == 0, literal(tokens)));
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
      IntPredicate accepts =
          switch (operator.toString()) {
            case "=", "==" -> order -> order == 0;
            case "<>", "!=" -> order -> order != 0;
            case "<" -> order -> order < 0;
            case "<=" -> order -> order <= 0;
            case ">" -> order -> order > 0;
            case ">=" -> order -> order >= 0;
            default ->
                throw tokens.error("a comparison: only those, joined by AND, are supported here");
          };
      conditions.add(new Condition(column, operator.toString(), accepts, literal(tokens)));
    } while (tokens.accept("AND"));
  }

  boolean isEmpty() {
    return conditions.isEmpty();
  }

  Predicate<Partition> filter(Table table) {
    Predicate<Partition> filter = _ -> true;
    for (Condition condition : conditions) {
      int position = position(table, condition.column());
      Comparator<String> order = order(table.partitionColumns().get(position));
      boolean wantsNull = condition.value().equals(Partition.NULL_VALUE);
      filter =
          filter.and(
              partition -> {
                String value = partition.values().get(position);
                return (wantsNull || !value.equals(Partition.NULL_VALUE))
                    && condition.accepts().test(order.compare(value, condition.value()));
              });
    }
    return filter;
  }

  /**
   * The one partition that the clause names; without a clause, that of a table that has no others.
   */
  Partition one(Snapshot snapshot) {
    Table table = snapshot.stored().table();
    return snapshot.partitions().all().stream()
        .filter(filter(table))
        .filter(_ -> conditions.size() == table.partitionColumns().size())
        .findFirst()
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.PARTITION_NOT_FOUND, "Partition not found " + conditions));
  }

  static Comparator<Partition> orderBy(Table table, String column) {
    int position = position(table, column);
    return Comparator.comparing(
        partition -> partition.values().get(position),
        order(table.partitionColumns().get(position)));
  }

  /** The text of dates and times sorts as they do. What is no number comes after all numbers. */
  private static Comparator<String> order(TableColumn column) {
    if (!column.type().kind().isNumeric()) {
      return Comparator.<String, Boolean>comparing(Partition.NULL_VALUE::equals)
          .thenComparing(Comparator.naturalOrder());
    }
    return (one, other) -> {
      boolean first = NUMBER.matcher(one).matches();
      boolean second = NUMBER.matcher(other).matches();
      return first && second
          ? new BigDecimal(one).compareTo(new BigDecimal(other))
          : first == second ? one.compareTo(other) : Boolean.compare(second, first);
    };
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
