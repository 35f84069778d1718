package dev.skep.engine.render;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.longTypeInfo;

import dev.skep.engine.physical.CallPlacement;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.Frame;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.plan.Plan.WindowCall;
import dev.skep.engine.stage.Stages;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes the queries of a window operator that has {@link CallPlacement#runningCalls}. Its rows go
 * to a table and then once through a stage for each such call, whose results are joined back.
 */
public final class RunningWindowSql {
  private final Plan.Window operator;
  private final Stages stages;
  private final AggregateSql aggregates;
  private final Columns columns;
  private final Map<WindowCall, Marks> running = new LinkedHashMap<>();
  private final String markedRows;

  /**
   * The columns that say where a row stands, for one call. All are counted from 1. The key is a
   * result's last id.
   */
  private record Marks(
      WindowCall window,
      Column place,
      Column frameSize,
      Column partitionSize,
      Column lastId,
      Column key) {}

  RunningWindowSql(
      Plan.Window operator,
      List<WindowCall> calls,
      String from,
      Stages stages,
      AggregateSql aggregates,
      Columns columns) {
    this.operator = operator;
    this.stages = stages;
    this.aggregates = aggregates;
    this.columns = columns;
    Column id = columns.create(longTypeInfo);
    List<String> items = new ArrayList<>();
    operator.input().columns().forEach(column -> items.add(column.sqlName()));
    for (WindowCall call : operator.calls()) {
      if (calls.contains(call)) {
        running.put(call, mark(call, id, items));
      } else {
        items.add(aggregates.windowItem(call));
      }
    }
    markedRows =
        "SELECT %2$s, %1$s FROM (SELECT *, row_number() OVER () AS %2$s%3$s)"
            .formatted(String.join(", ", items), id.sqlName(), from);
  }

  public Set<WindowCall> calls() {
    return running.keySet();
  }

  /** The input with the other calls' results. The further queries read a table of these rows. */
  public String markedRows() {
    return markedRows;
  }

  /** The operator's rows. A call that has no table of results is computed by DuckDB after all. */
  public String select(String rows, Map<WindowCall, String> results) {
    StringBuilder joins = new StringBuilder(rows);
    StringBuilder anew = new StringBuilder("*");
    for (Marks marks : running.values()) {
      if (results.get(marks.window()) instanceof String table) {
        joins.append(
            " JOIN %s ON %s = %s"
                .formatted(table, marks.lastId().sqlName(), marks.key().sqlName()));
      } else {
        anew.append(", ").append(aggregates.windowItem(inPlaces(marks)));
      }
    }
    return "%s FROM (SELECT %s FROM %s)"
        .formatted(PlanSql.selectOf(operator.columns()), anew, joins);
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
      items.add(sql + " AS " + marks.getLast().sqlName());
    }
    return new Marks(
        window,
        marks.get(0),
        marks.get(1),
        marks.get(2),
        marks.get(3),
        columns.create(longTypeInfo));
  }

  /** Each frame's last id and result. They must be dropped if the function proves unreliable. */
  public String results(WindowCall window, String rows, Runnable onUnreliable) {
    Marks marks = Objects.requireNonNull(running.get(window));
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
    return "SELECT * FROM "
        + stages.runningFrames(sorted, inputs, window.call(), marks.key(), onUnreliable);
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
}
