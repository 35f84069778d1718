package dev.skep.model;

import com.google.common.collect.RangeSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The one form of a predicate that is pushed down: what each column may hold. It only rules rows
 * out, so whoever takes it may ignore any part of it, and the filter itself still runs.
 *
 * @param columns by position, which counts a table's data columns from 0 or, in a domain of
 *     partitions, its partition columns. A column that is absent may hold anything
 */
public record Domain(Map<Integer, Allowed> columns) {
  public static final Domain ALL = new Domain(Map.of());

  public static Domain of(int position, Allowed allowed) {
    return new Domain(Map.of(position, allowed));
  }

  /** The partitions whose key in this position stands in a relation to a value, given as text. */
  public static Domain comparing(Table table, int position, String operator, String value) {
    Type.Kind kind = table.partitionColumns().get(position).type().kind();
    return of(
        position,
        Point.ofPartition(kind, value)
            .map(point -> Allowed.comparing(operator, point))
            .orElseGet(
                () ->
                    switch (operator) {
                      case "=", "==" -> Allowed.NULL;
                      case "<>", "!=" -> Allowed.NOT_NULL;
                      default ->
                          throw new SkepException(
                              ErrorCode.SEMANTIC,
                              "The default partition can be compared with = and <> only");
                    }));
  }

  /** Tests the values of a partition with these columns. */
  public Predicate<List<String>> ofPartitions(List<TableColumn> keys) {
    Predicate<List<String>> all = _ -> true;
    for (var column : columns.entrySet()) {
      Type.Kind kind = keys.get(column.getKey()).type().kind();
      RangeSet<Point> ranges = column.getValue().ranges();
      all =
          all.and(
              values ->
                  Point.ofPartition(kind, values.get(column.getKey()))
                      .map(ranges::contains)
                      .orElse(column.getValue().nulls()));
    }
    return all;
  }

  public Domain and(Domain other) {
    Map<Integer, Allowed> both = new TreeMap<>(columns);
    other.columns.forEach((position, allowed) -> both.merge(position, allowed, Allowed::and));
    return new Domain(both);
  }

  /** The narrowest domain that holds each of these, of which there is at least one. */
  public static Domain anyOf(List<Domain> choices) {
    Map<Integer, Allowed> union = new TreeMap<>();
    for (int position : choices.getFirst().columns.keySet()) {
      if (choices.stream().allMatch(choice -> choice.columns.containsKey(position))) {
        union.put(
            position,
            Allowed.anyOf(choices.stream().map(choice -> choice.columns.get(position)).toList()));
      }
    }
    return new Domain(union);
  }

  /** A condition for each column that it narrows. */
  public List<String> show(List<TableColumn> declared) {
    return new TreeMap<>(columns)
        .entrySet().stream()
            .map(entry -> entry.getValue().show(declared.get(entry.getKey())))
            .toList();
  }

  /** The partitions that have these values in their leading columns. */
  public static Domain leading(Table table, List<String> values) {
    Domain domain = ALL;
    for (int i = 0; i < values.size(); i++) {
      domain = domain.and(comparing(table, i, "=", values.get(i)));
    }
    return domain;
  }
}
