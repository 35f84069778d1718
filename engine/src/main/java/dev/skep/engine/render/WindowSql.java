package dev.skep.engine.render;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.longTypeInfo;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.function.run.RunningAggregate;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.Frame;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.plan.Plan.WindowCall;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.stage.Stages;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a window operator. DuckDB would give a Java aggregate each frame anew, and keep the rows
 * on the Java heap. So where frames only grow, the rows go to a table and then once through a
 * stage, whose results are joined back.
 */
record WindowSql(Execution execution, Stages stages, AggregateSql aggregates, Columns columns) {
  /** The columns that say where a row stands, for one call. All are counted from 1. */
  private record Marks(
      WindowCall window, Column place, Column frameSize, Column partitionSize, Column lastId) {}

  String select(Plan.Window window, String from) {
    // A correlated subquery's rows cannot be computed beforehand.
    boolean standsAlone = Plans.outerColumns(window).isEmpty();
    Column id = columns.create(longTypeInfo);
    List<String> items = new ArrayList<>();
    window.input().columns().forEach(column -> items.add(column.sqlName()));
    List<Marks> running = new ArrayList<>();
    for (WindowCall call : window.calls()) {
      if (standsAlone && isRunning(call)) {
        running.add(mark(call, id, items));
      } else {
        items.add(as(aggregates.window(call), call.call().column()));
      }
    }
    if (running.isEmpty()) {
      return PlanSql.selectItems(items) + from;
    }
    String rows =
        execution.materialize(
            "SELECT %2$s, %1$s FROM (SELECT *, row_number() OVER () AS %2$s%3$s)"
                .formatted(String.join(", ", items), id.sqlName(), from));
    StringBuilder joins = new StringBuilder(rows);
    StringBuilder anew = new StringBuilder("*");
    for (Marks marks : running) {
      Column key = columns.create(longTypeInfo);
      String results = results(marks, rows, key);
      if (results != null) {
        joins.append(
            " JOIN %s ON %s = %s".formatted(results, marks.lastId().sqlName(), key.sqlName()));
      } else {
        WindowCall call = inPlaces(marks);
        anew.append(", ").append(as(aggregates.window(call), call.call().column()));
      }
    }
    return "%s FROM (SELECT %s FROM %s)".formatted(PlanSql.selectOf(window.columns()), anew, joins);
  }

  private boolean isRunning(WindowCall window) {
    Frame frame = window.frame();
    boolean whole = frame.end() == Frame.LAST || (!frame.rows() && window.orderBy().isEmpty());
    // DuckDB aggregates whole partitions once each, and side by side.
    return frame.start() == Frame.FIRST
        && !frame.hasDistance()
        && (!whole || window.partitionBy().stream().noneMatch(Expr.Ref.class::isInstance))
        && !window.call().arguments().distinct()
        && aggregates.runsInJava(window.call())
        && RunningAggregate.takes(window.call().function());
  }

  private Marks mark(WindowCall window, Column id, List<String> items) {
    String over = aggregates.over(window);
    String overAll =
        aggregates.over(with(window, window.orderBy(), new Frame(true, Frame.FIRST, Frame.LAST)));
    List<Column> marks = new ArrayList<>();
    for (String sql :
        List.of(
            "row_number()" + over,
            "count(*)" + over,
            "count(*)" + overAll,
            "last_value(" + id.sqlName() + ")" + over)) {
      marks.add(columns.create(longTypeInfo));
      items.add(as(sql, marks.getLast()));
    }
    return new Marks(window, marks.get(0), marks.get(1), marks.get(2), marks.get(3));
  }

  /** A table of each frame's last id and result, or null if the function cannot be run this way. */
  private @Nullable String results(Marks marks, String rows, Column key) {
    WindowCall window = marks.window();
    // Not the row's own id: without an order, DuckDB may number rows in one and end frames in
    // another.
    List<Column> inputs =
        Stream.concat(
                Stream.of(marks.lastId(), marks.place(), marks.frameSize(), marks.partitionSize()),
                window.call().arguments().values().stream()
                    .flatMap(value -> Exprs.columns(value).stream()))
            .distinct()
            .toList();
    List<SortKey> order =
        Stream.concat(window.partitionBy().stream(), Stream.of(new Expr.Ref(marks.place())))
            .map(value -> new SortKey(value, false, false))
            .toList();
    String sorted = PlanSql.selectOf(inputs) + " FROM " + rows + AggregateSql.orderBy(order);
    AtomicBoolean reliable = new AtomicBoolean(true);
    String stage =
        stages.runningFrames(sorted, inputs, window.call(), key, () -> reliable.set(false));
    String table = execution.materialize("SELECT * FROM " + stage);
    return reliable.get() ? table : null;
  }

  /** The same call, with ties in the order that the other calls have seen. */
  private static WindowCall inPlaces(Marks marks) {
    WindowCall window = marks.window();
    List<SortKey> order = List.of(new SortKey(new Expr.Ref(marks.place()), false, false));
    return window.frame().rows() ? with(window, order, window.frame()) : window;
  }

  private static WindowCall with(WindowCall window, List<SortKey> order, Frame frame) {
    return new WindowCall(window.call(), window.ignoreNulls(), window.partitionBy(), order, frame);
  }

  private static String as(String sql, Column column) {
    return sql + " AS " + column.sqlName();
  }
}
