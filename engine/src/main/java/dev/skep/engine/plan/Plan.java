package dev.skep.engine.plan;

import dev.skep.model.Domain;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A relational operator. Only Values, Project, Filter and Join hold calls of scalar functions; the
 * operands of the others are columns and literals.
 */
public sealed interface Plan {
  List<Column> columns();

  List<Plan> inputs();

  /** An operator with one input, whose columns it passes on unless it says otherwise. */
  sealed interface Unary extends Plan {
    Plan input();

    Unary withInput(Plan input);

    @Override
    default List<Column> columns() {
      return input().columns();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }
  }

  /**
   * A table's rows. Positions count its data columns, then its partition columns; the file's name
   * comes before them.
   *
   * @param domain of the data columns: rows outside it may be left out
   * @param splits null until the optimizer has pruned the partitions
   * @param partitions the values of those that the pruning has left, with or without splits
   */
  record Scan(
      TableSnapshot table,
      Map<Integer, Column> byPosition,
      Domain domain,
      @Nullable List<Split> splits,
      List<List<String>> partitions)
      implements Plan {
    public Scan(
        TableSnapshot table,
        Map<Integer, Column> byPosition,
        Domain domain,
        @Nullable List<Split> splits) {
      this(table, byPosition, domain, splits, List.of());
    }

    /** Of a scan that has been optimized. */
    public List<Split> listed() {
      return Objects.requireNonNull(splits);
    }

    @Override
    public List<Column> columns() {
      return List.copyOf(byPosition.values());
    }

    @Override
    public List<Plan> inputs() {
      return List.of();
    }
  }

  /** Rows written out in the statement. */
  record Values(List<Column> columns, List<List<Expr>> rows) implements Plan {
    /** What a query without FROM selects from. */
    public static final Values ONE_ROW = new Values(List.of(), List.of(List.of()));

    @Override
    public List<Plan> inputs() {
      return List.of();
    }
  }

  /** One of several readings of a source that is computed once. It is told by its identity. */
  record Shared(Plan source, List<Column> columns) implements Plan {
    @Override
    public List<Plan> inputs() {
      return List.of(source);
    }
  }

  /** Computes its columns. */
  record Project(Plan input, List<Assignment> assignments) implements Unary {
    @Override
    public List<Column> columns() {
      return assignments.stream().map(Assignment::column).toList();
    }

    @Override
    public Project withInput(Plan input) {
      return new Project(input, assignments);
    }
  }

  /** Keeps the rows on which all conditions hold. Each one guards those after it. */
  record Filter(Plan input, List<Expr> conditions) implements Unary {
    @Override
    public Filter withInput(Plan input) {
      return new Filter(input, conditions);
    }
  }

  /** Pairs the rows on which all conditions hold. */
  record Join(Join.Kind kind, Plan left, Plan right, List<Expr> conditions) implements Plan {
    /** What becomes of rows without a partner. */
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      SEMI,
      ANTI;

      public boolean hasRightColumns() {
        return this != SEMI && this != ANTI;
      }
    }

    @Override
    public List<Column> columns() {
      return kind.hasRightColumns() ? concat(left.columns(), right.columns()) : left.columns();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }
  }

  /** Groups by columns of its input, which keep their ids. */
  record Aggregate(
      Plan input, List<Column> keys, @Nullable GroupingSets sets, List<AggregateCall> calls)
      implements Unary {
    @Override
    public List<Column> columns() {
      return concat(
          sets == null ? keys : concat(keys, List.of(sets.id())),
          calls.stream().map(AggregateCall::column).toList());
    }

    @Override
    public Aggregate withInput(Plan input) {
      return new Aggregate(input, keys, sets, calls);
    }
  }

  /** Adds a column for each call. */
  record Window(Plan input, List<WindowCall> calls) implements Unary {
    @Override
    public List<Column> columns() {
      return concat(input.columns(), calls.stream().map(each -> each.call().column()).toList());
    }

    @Override
    public Window withInput(Plan input) {
      return new Window(input, calls);
    }
  }

  /**
   * Orders rows. DISTRIBUTE BY alone has no keys.
   *
   * @param distribution rows that agree on these belong in one stream; without any, all rows do
   */
  record Sort(Plan input, List<SortKey> keys, List<Column> distribution) implements Unary {
    @Override
    public Sort withInput(Plan input) {
      return new Sort(input, keys, distribution);
    }
  }

  /** Skips some rows, then keeps at most {@code count}. */
  record Limit(Plan input, long offset, long count) implements Unary {
    @Override
    public Limit withInput(Plan input) {
      return new Limit(input, offset, count);
    }
  }

  /** Combines inputs whose columns match its own, by position and type. */
  record SetOperation(SetOperation.Kind kind, List<Plan> inputs, List<Column> columns)
      implements Plan {
    /** A UNION without ALL is an Aggregate over UNION_ALL. */
    public enum Kind {
      UNION_ALL,
      INTERSECT,
      INTERSECT_ALL,
      EXCEPT,
      EXCEPT_ALL
    }
  }

  /** Joins each row's kept columns with the rows that a table function makes of it. */
  record Generate(
      Plan input,
      TableFunction function,
      List<Expr> arguments,
      boolean outer,
      List<Column> kept,
      List<Column> produced)
      implements Unary {
    @Override
    public List<Column> columns() {
      return concat(kept, produced);
    }

    @Override
    public Generate withInput(Plan input) {
      return new Generate(input, function, arguments, outer, kept, produced);
    }
  }

  /** Pipes all columns of its input through a script. */
  record Transform(Plan input, Script script, List<Column> columns) implements Unary {
    @Override
    public Transform withInput(Plan input) {
      return new Transform(input, script, columns);
    }
  }

  /**
   * Only in a physical plan: a Project, Generate or Transform whose rows stream through Java.
   *
   * @param serial whether one instance sees all rows of a stream, in order
   * @param rows a guess at how many it gives
   */
  record Stage(Unary operator, boolean serial, long rows) implements Unary {
    @Override
    public Plan input() {
      return operator.input();
    }

    @Override
    public List<Column> columns() {
      return operator.columns();
    }

    @Override
    public Stage withInput(Plan input) {
      return new Stage(operator.withInput(input), serial, rows);
    }
  }

  /**
   * Only in a physical plan: the operators from here down to a distributing Sort run once for each
   * of its streams, side by side. Their rows follow each other, as those of Hive's reducers do.
   */
  record Lanes(Plan input) implements Unary {
    public Sort start() {
      Plan plan = input;
      while (!(plan instanceof Sort sort)) {
        plan = plan.inputs().getFirst();
      }
      return sort;
    }

    @Override
    public Lanes withInput(Plan input) {
      return new Lanes(input);
    }
  }

  /**
   * Only in a physical plan: adds each row's place. An Aggregate above takes its rows in that
   * order.
   */
  record Numbered(Plan input, Column place) implements Unary {
    @Override
    public List<Column> columns() {
      return concat(input.columns(), List.of(place));
    }

    @Override
    public Numbered withInput(Plan input) {
      return new Numbered(input, place);
    }
  }

  /** A column and its value. */
  record Assignment(Column column, Expr value) {
    /** Passes a column on as it is. */
    public static Assignment keep(Column column) {
      return new Assignment(column, new Expr.Ref(column));
    }
  }

  /** The sets of keys to group by. In {@code id}, a key that is left out sets its bit. */
  record GroupingSets(List<List<Column>> sets, Column id) {}

  /** A call of an aggregate, and the column that takes its result. */
  record AggregateCall(
      Column column, AggregateFunction function, AggregateFunction.Arguments arguments) {}

  /** One term of an order. */
  record SortKey(Expr value, boolean descending, boolean nullsFirst) {
    /** The same direction, on another value. */
    public SortKey on(Expr other) {
      return new SortKey(other, descending, nullsFirst);
    }
  }

  /** A call under OVER. */
  record WindowCall(
      AggregateCall call,
      boolean ignoreNulls,
      List<Expr> partitionBy,
      List<SortKey> orderBy,
      Frame frame) {}

  /** The rows around the current one, as offsets that are negative before it. */
  record Frame(boolean rows, long start, long end) {
    public static final long FIRST = Long.MIN_VALUE;
    public static final long LAST = Long.MAX_VALUE;

    /** Whether either end lies at a stated distance from the current row. */
    public boolean hasDistance() {
      return (start != FIRST && start != 0) || (end != LAST && end != 0);
    }
  }

  private static List<Column> concat(List<Column> first, List<Column> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
