package dev.skep.engine.bind;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.longTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.stringTypeInfo;

import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an UPDATE, DELETE or MERGE does to a table, and the queries from which any way to store that
 * is built. However many of them run, the changes are computed once.
 *
 * @param plan for each affected row its {@link Action}, file and position, and then its new values:
 *     the data columns, then the partition columns
 * @param matchesOnce whether a row that occurs twice is an error
 */
public record RowChanges(Binder binder, TableSnapshot table, Plan plan, boolean matchesOnce) {
  private static final int ACTION = 0;
  private static final int FILE = 1;
  private static final int VALUES = 3;

  /** A plan holds the ordinal. */
  public enum Action {
    /** A MERGE has matched the row, but no clause applies. */
    NONE,
    /** The row has neither file nor position. */
    INSERT,
    UPDATE,
    DELETE;

    Expr literal() {
      return Literals.of(ordinal());
    }
  }

  /**
   * The count of rows for each action, file and partition. The columns are the action, the file,
   * the count, and then the partition's values as text.
   */
  public Plan summary() {
    Plan rows = reading();
    List<Expr> all = Exprs.refs(rows.columns());
    List<Expr> keys = new ArrayList<>(List.of(all.get(ACTION), all.get(FILE)));
    partitionColumns(rows).forEach(key -> keys.add(binder.cast(new Expr.Ref(key), stringTypeInfo)));
    Plan keyed = binder.compute(rows, keys);
    Plan groups = counted(keyed, keyed.columns());
    List<Column> columns = new ArrayList<>(keyed.columns());
    columns.add(2, groups.columns().getLast());
    return Plans.select(groups, columns);
  }

  /** The file and position of one row that occurs more than once, if there is any. */
  public Plan repeated() {
    Plan rows = having(Action.NONE, Action.UPDATE, Action.DELETE);
    Plan groups = counted(rows, rows.columns().subList(FILE, VALUES));
    Expr count = new Expr.Ref(groups.columns().getLast());
    Expr several = binder.operators().apply(">", List.of(count, Literals.of(1L)));
    return new Plan.Limit(new Plan.Filter(groups, List.of(several)), 0, 1);
  }

  /** The file and position of each row that goes, also to make way for its update. */
  public Plan removed() {
    Plan rows = having(Action.UPDATE, Action.DELETE);
    return Plans.select(rows, rows.columns().subList(FILE, VALUES));
  }

  /** The rows that come, in a plan that fails on one that breaks a constraint. */
  public Plan added() {
    Plan rows = having(Action.INSERT, Action.UPDATE);
    List<Column> values = rows.columns().subList(VALUES, rows.columns().size());
    return new Constraints(binder, table.table()).guard(Plans.select(rows, values), List.of());
  }

  /** The rows of these files that stay, and all that come. */
  public Plan rewritten(List<Split> files) {
    if (files.isEmpty()) {
      return added();
    }
    var old = new ChangedTable(binder, table, binder.read(table, files));
    Plan removed = removed();
    List<Expr> identity = Exprs.refs(removed.columns());
    List<Expr> same =
        List.of(
            binder.operators().apply("=", List.of(old.file(), identity.getFirst())),
            binder.operators().apply("=", List.of(old.position(), identity.getLast())));
    Plan kept =
        binder.compute(new Plan.Join(Plan.Join.Kind.ANTI, old.scan(), removed, same), old.values());
    return new Plan.SetOperation(
        Plan.SetOperation.Kind.UNION_ALL, List.of(kept, added()), columnsLike(kept));
  }

  private Plan reading() {
    return new Plan.Shared(plan, columnsLike(plan));
  }

  private List<Column> columnsLike(Plan other) {
    return other.columns().stream().map(each -> binder.columns().create(each.type())).toList();
  }

  private Plan having(Action... actions) {
    Plan rows = reading();
    List<Expr> operands =
        Stream.concat(
                Stream.of(new Expr.Ref(rows.columns().get(ACTION))),
                Stream.of(actions).map(Action::literal))
            .toList();
    return new Plan.Filter(rows, List.of(binder.calls().builtin("in", operands)));
  }

  private Plan counted(Plan rows, List<Column> keys) {
    var count =
        new Plan.AggregateCall(
            binder.columns().create(longTypeInfo),
            (AggregateFunction) binder.functions().builtin("count"),
            new AggregateFunction.Arguments(List.of(), false, true, false));
    return new Plan.Aggregate(rows, keys, null, List.of(count));
  }

  private List<Column> partitionColumns(Plan rows) {
    int width = rows.columns().size();
    return rows.columns().subList(width - table.table().partitionColumns().size(), width);
  }
}
