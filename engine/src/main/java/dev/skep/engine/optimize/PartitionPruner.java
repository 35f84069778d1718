package dev.skep.engine.optimize;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.engine.table.PartitionValues;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import dev.skep.model.Point;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;

/**
 * Gives a scan its domain and its splits. The connector leaves out the partitions that the domain
 * rules out, and the conditions on partition columns are then tested once for each that remains.
 */
final class PartitionPruner {
  private final StatementContext context;
  private final Functions functions;

  PartitionPruner(StatementContext context, Functions functions) {
    this.context = context;
    this.functions = functions;
  }

  /**
   * Narrows a scan, and removes the conditions that this has settled. The scan still has all its
   * columns, since each is optimized once and loses columns last.
   */
  Plan.Scan prune(Plan.Scan scan, List<Expr> conditions) {
    List<Column> all = new TreeMap<>(scan.byPosition()).tailMap(0).values().stream().toList();
    int width = all.size() - scan.table().table().partitionColumns().size();
    List<Column> keys = all.subList(width, all.size());
    List<Expr> settled = FilterPushdown.takeMovable(conditions, keys);
    Predicate<List<String>> wanted = test(settled, keys);
    List<Expr> movable = conditions.stream().filter(FilterPushdown::isMovable).toList();
    Domain domain = scan.domain().and(new Domains(all.subList(0, width), false).of(movable));
    // Hive's files do not agree on the zone of their statistics, but a connector may know it.
    Domain forConnector = domain.and(new Domains(all.subList(0, width), true).of(movable));
    var parts = new TableParts(context, scan.table());
    List<Split> given = scan.splits();
    Stream<List<String>> candidates =
        given != null
            ? given.stream().map(Split::partition).distinct()
            : parts.values(withDefaults(new Domains(keys, false).of(settled), keys)).stream();
    List<List<String>> partitions = candidates.filter(wanted).toList();
    List<Split> splits =
        given != null
            ? given.stream().filter(split -> wanted.test(split.partition())).toList()
            : parts.splits(partitions, forConnector);
    return new Plan.Scan(scan.table(), scan.byPosition(), domain, splits, partitions);
  }

  /** A string column shows the default partition's name, for which a condition may hold. */
  private static Domain withDefaults(Domain domain, List<Column> keys) {
    Map<Integer, Allowed> columns = new TreeMap<>(domain.columns());
    columns.replaceAll(
        (position, allowed) ->
            Types.isText(keys.get(position).type())
                    && allowed.ranges().contains(Point.of(Partition.NULL_VALUE))
                ? new Allowed(allowed.spans(), true)
                : allowed);
    return new Domain(columns);
  }

  private Predicate<List<String>> test(List<Expr> conditions, List<Column> keys) {
    List<Predicate<List<String>>> tests = new ArrayList<>();
    for (Expr condition : conditions) {
      List<Integer> positions = Exprs.columns(condition).stream().map(keys::indexOf).toList();
      Map<List<String>, Boolean> outcomes = new HashMap<>();
      tests.add(
          values ->
              outcomes.computeIfAbsent(
                  positions.stream().map(values::get).toList(),
                  _ -> holds(condition, keys, values)));
    }
    return values -> tests.stream().allMatch(test -> test.test(values));
  }

  private boolean holds(Expr condition, List<Column> keys, List<String> partition) {
    context.checkCancelled();
    // Hive drops the default partition here, although a string column shows its name.
    boolean asksForValue = Exprs.isCallOf(condition, GenericUDFOPNotNull.class);
    Map<Expr, Expr> values = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      Column key = keys.get(i);
      String text = partition.get(i);
      Object value =
          asksForValue
              ? PartitionValues.parse(text, key.type())
              : PartitionValues.read(text, key.type());
      values.put(new Expr.Ref(key), new Expr.Literal(key.type(), value));
    }
    return Exprs.isTrue(functions.evaluate(Exprs.replace(condition, values)));
  }
}
