package dev.skep.engine.bind;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.Types;
import dev.skep.engine.table.PartitionValues;
import dev.skep.protocol.table.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Divides by partition the rows of a plan that has a table's data and partition columns. */
public record RowsByPartition(Binder binder, Plan rows) {
  /** The data columns of one partition's rows. */
  public Plan of(List<String> partition) {
    List<Column> data = rows.columns().subList(0, rows.columns().size() - partition.size());
    return Plans.select(new Plan.Filter(rows, List.of(liesIn(partition))), data);
  }

  /** The rows of all other partitions. */
  public Plan outside(Collection<List<String>> partitions) {
    return Plans.filter(
        rows,
        partitions.stream()
            .map(each -> binder.operators().apply("not", List.of(liesIn(each))))
            .toList());
  }

  private Expr liesIn(List<String> partition) {
    Operators operators = binder.operators();
    List<Expr> tests = new ArrayList<>(List.of(Literals.of(true)));
    int position = rows.columns().size() - partition.size();
    for (String text : partition) {
      Expr key = new Expr.Ref(rows.columns().get(position++));
      Expr equal = same(key, PartitionValues.read(text, key.type()));
      // NULL and the empty string go there too.
      tests.add(
          text.equals(Partition.NULL_VALUE)
              ? operators.apply("or", List.of(equal, same(key, null), isEmpty(key)))
              : equal);
    }
    return operators.apply("and", tests);
  }

  private Expr isEmpty(Expr key) {
    return same(key, Types.isText(key.type()) ? PartitionValues.parse("", key.type()) : null);
  }

  private Expr same(Expr key, @Nullable Object value) {
    return binder.operators().apply("<=>", List.of(key, new Expr.Literal(key.type(), value)));
  }
}
