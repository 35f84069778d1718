package dev.skep.engine.statement;

import com.google.common.base.Suppliers;
import dev.skep.engine.bind.Binder;
import dev.skep.engine.bind.Constraints;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.TableDefinition;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.execute.LocalRunner;
import dev.skep.engine.execute.PlanRunner;
import dev.skep.engine.function.Builtins;
import dev.skep.engine.function.Functions;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.optimize.Optimizer;
import dev.skep.engine.physical.CallPlacement;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.physical.PhysicalPlanner;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.render.PlanSql;
import dev.skep.engine.stage.Stages;
import dev.skep.engine.table.TableReader;
import dev.skep.engine.table.TableWriter;
import dev.skep.model.Constraint;
import dev.skep.model.ResultColumn;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.wire.Request;
import dev.skep.rows.Batch;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/**
 * The parts of the engine, set up for one statement. A bound plan passes through the optimizer and
 * the physical planner to a runner.
 */
public final class Workspace {
  private final StatementContext context;
  private final StatementCode code;
  private final Functions functions;
  private final Execution execution;
  private final TableReader reader;
  private final Binder binder;
  private final Optimizer optimizer;
  private final CallPlacement placement;
  private final PhysicalPlanner planner;
  private final LocalRunner local;
  private final Supplier<Workspace> another;
  private Supplier<PlanRunner> runner = this::local;

  public Workspace(
      StatementContext context,
      StatementCode code,
      Builtins builtins,
      DuckDb database,
      DoubleConsumer progress) {
    this.context = context;
    this.code = code;
    another = () -> new Workspace(context, code, builtins, database, _ -> {});
    functions = new Functions(builtins, context, code);
    execution = new Execution(database, context, functions, progress);
    reader = new TableReader(context, execution, code);
    binder = new Binder(context, functions, reader);
    optimizer = new Optimizer(context, functions, binder.columns());
    placement = new CallPlacement(context.conf());
    planner = new PhysicalPlanner(placement, binder.columns());
    var sql =
        new PlanSql(execution, new Stages(execution, context, code), placement, binder.columns());
    local = new LocalRunner(execution, sql, reader, writer());
  }

  public Functions functions() {
    return functions;
  }

  /** Has the statement's plans run elsewhere. The runner is made when it is first needed. */
  public void runPlansOn(Supplier<PlanRunner> other) {
    runner = Suppliers.memoize(other::get);
  }

  /** For more queries after a commit. They run in this process. */
  Workspace another() {
    return another.get();
  }

  PlanRunner runner() {
    return runner.get();
  }

  public LocalRunner local() {
    return local;
  }

  PhysicalPlan planForClient(Plan bound) {
    return planner.forClient(optimizer.optimize(bound));
  }

  PhysicalPlan planForFiles(Plan bound) {
    return planner.forFiles(optimizer.optimize(bound));
  }

  Plan optimized(Plan bound) {
    return optimizer.optimize(bound);
  }

  /** Runs a query whose rows the statement itself needs. */
  void read(Plan bound, Consumer<Batch> reader) {
    runner()
        .deliver(
            planForClient(bound),
            new ResultSink() {
              @Override
              public void rows(Batch batch) {
                reader.accept(batch);
              }

              @Override
              public void columns(List<ResultColumn> columns) {}

              @Override
              public void updateCount(long count) {}

              @Override
              public void progress(double fraction) {}
            });
  }

  CallPlacement placement() {
    return placement;
  }

  public StatementCode code() {
    return code;
  }

  public StatementContext context() {
    return context;
  }

  public Execution execution() {
    return execution;
  }

  public TableReader reader() {
    return reader;
  }

  public Binder binder() {
    return binder;
  }

  TableWriter writer() {
    return new TableWriter(context, execution, code);
  }

  void runDdl(ASTNode tree) {
    new Ddl(context, code, reader, writer(), this::verify).run(tree, this::commit);
  }

  private void verify(Table table, List<Split> splits) {
    if (table.constraints().stream().anyMatch(Constraint::enforced)) {
      Plan plan = new Constraints(binder, table).verify(splits);
      execution.run("SELECT count(*) FROM (" + local.select(planForFiles(plan).root()) + ")");
    }
  }

  TableDefinition definition(ASTNode createTable) {
    return TableDefinition.of(createTable, context, code, reader);
  }

  /** Closes the functions first, since one that fails to close must undo the statement. */
  void commit(List<Change> changes) {
    execution.finish();
    context.checkCancelled();
    context.ask(new Request.Commit(changes));
  }
}
