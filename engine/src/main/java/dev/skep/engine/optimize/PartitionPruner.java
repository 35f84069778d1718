package dev.skep.engine.optimize;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.table.PartitionValues;
import dev.skep.protocol.table.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;

/** Tests conditions on partition columns once per partition, so that the others are never read. */
public final class PartitionPruner {
  private final StatementContext context;
  private final Functions functions;

  public PartitionPruner(StatementContext context, Functions functions) {
    this.context = context;
    this.functions = functions;
  }

  /** Narrows a scan of all columns, and removes the conditions that this has settled. */
  Plan.Scan prune(Plan.Scan scan, List<Expr> conditions) {
    List<Column> all = scan.columns();
    int keyCount = scan.table().table().partitionColumns().size();
    List<Column> keys = all.subList(all.size() - keyCount, all.size());
    List<Partition> kept = new ArrayList<>(scan.partitions());
    for (Expr condition : FilterPushdown.takeMovable(conditions, keys)) {
      List<Integer> positions = Exprs.columns(condition).stream().map(keys::indexOf).toList();
      Map<List<String>, Boolean> outcomes = new HashMap<>();
      kept.removeIf(
          partition ->
              !outcomes.computeIfAbsent(
                  positions.stream().map(partition.values()::get).toList(),
                  _ -> holds(condition, keys, partition)));
    }
    return new Plan.Scan(scan.table(), kept, scan.byPosition());
  }

  private boolean holds(Expr condition, List<Column> keys, Partition partition) {
    context.checkCancelled();
    // Hive drops the default partition here, although a string column shows its name.
    boolean asksForValue = Exprs.isCallOf(condition, GenericUDFOPNotNull.class);
    Map<Expr, Expr> values = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      Column key = keys.get(i);
      String text = partition.values().get(i);
      Object value =
          asksForValue
              ? PartitionValues.parse(text, key.type())
              : PartitionValues.read(text, key.type());
      values.put(new Expr.Ref(key), new Expr.Literal(key.type(), value));
    }
    return Exprs.isTrue(functions.evaluate(Exprs.replace(condition, values)));
  }
}
