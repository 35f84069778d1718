package dev.skep.engine.execute;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.render.PlanSql;
import dev.skep.engine.render.RunningWindowSql;
import dev.skep.engine.stage.Stages;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableReader;
import dev.skep.engine.table.TableWriter;
import dev.skep.engine.table.Written;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs physical plans on this process's DuckDB. What one query cannot do is done before it, and
 * supplied to its SQL: scans are opened, and shared sources, lanes and running windows computed.
 */
public final class LocalRunner implements PlanRunner {
  private final Execution execution;
  private final PlanSql sql;
  private final TableReader reader;
  private final TableWriter writer;
  private final Set<Plan> stored = Collections.newSetFromMap(new IdentityHashMap<>());

  public LocalRunner(Execution execution, PlanSql sql, TableReader reader, TableWriter writer) {
    this.execution = execution;
    this.sql = sql;
    this.reader = reader;
    this.writer = writer;
  }

  @Override
  public void deliver(PhysicalPlan physical, ResultSink sink) {
    Plan plan = physical.root();
    List<Expr> values = Plans.expressions(plan);
    if (plan instanceof Plan.Project project
        && project.input().equals(Plan.Values.ONE_ROW)
        && values.stream().allMatch(Expr.Literal.class::isInstance)) {
      execution.deliver(values.stream().map(Expr.Literal.class::cast).toList(), sink);
    } else {
      execution.deliver(select(plan), plan.columns().stream().map(Column::type).toList(), sink);
    }
  }

  @Override
  public Written write(PhysicalPlan plan, Destination destination) {
    String select = select(plan.root());
    boolean sorted = plan.arrangement().sorted();
    List<Column> columns = plan.root().columns();
    return switch (destination) {
      case Destination.IntoTable into -> writer.write(into, select, sorted, columns);
      case Destination.IntoDirectory into ->
          writer.writeDirectory(into.uri(), into.storage(), select, sorted, columns);
    };
  }

  /** A SELECT of the plan's columns that is ready to run. */
  public String select(Plan plan) {
    prepare(plan);
    return sql.select(plan);
  }

  /** Has the readings of a shared source take their rows from a SELECT, without computing it. */
  public void supply(Plan source, String select) {
    stored.add(source);
    sql.supply(source, select);
  }

  private void prepare(Plan plan) {
    if (stored.contains(plan)) {
      return;
    }
    switch (plan) {
      case Plan.Scan scan -> sql.supply(scan, reader.sql(scan));
      // A table rather than a CTE, because stages run their inputs as queries of their own.
      case Plan.Shared(Plan source, var _) when !stored.contains(source) ->
          supply(source, PlanSql.all(List.of(execution.materialize(select(source)))));
      case Plan.Lanes lanes -> supply(lanes, runLanes(lanes));
      default -> Plans.below(plan).forEach(this::prepare);
    }
    if (plan instanceof Plan.Window window
        && sql.running(window) instanceof RunningWindowSql running) {
      supply(window, runWindow(running));
    }
  }

  /** Each lane sorts its own keys' rows and takes them through its own instances. */
  private String runLanes(Plan.Lanes lanes) {
    Plan.Sort sort = lanes.start();
    String rows = execution.materialize(select(sort.input()));
    int count = execution.count(rows) > Stages.SMALL_INPUT_ROWS ? execution.threadCount() : 1;
    List<String> selects = new ArrayList<>();
    for (int lane = 0; lane < count; lane++) {
      sql.supply(sort, PlanSql.lane(sort, rows, lane, count));
      selects.add(sql.select(lanes.input()));
    }
    return count == 1 ? selects.getFirst() : PlanSql.all(execution.materializeTogether(selects));
  }

  private String runWindow(RunningWindowSql window) {
    String rows = execution.materialize(window.markedRows());
    Map<Plan.WindowCall, String> results = new HashMap<>();
    for (Plan.WindowCall call : window.calls()) {
      AtomicBoolean reliable = new AtomicBoolean(true);
      String table = execution.materialize(window.results(call, rows, () -> reliable.set(false)));
      if (reliable.get()) {
        results.put(call, table);
      }
    }
    return window.select(rows, results);
  }
}
