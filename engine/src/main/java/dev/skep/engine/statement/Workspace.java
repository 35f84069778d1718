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
import dev.skep.engine.function.Builtins;
import dev.skep.engine.function.Functions;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.render.PlanSql;
import dev.skep.engine.stage.Stages;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableReader;
import dev.skep.engine.table.TableWriter;
import dev.skep.engine.table.Written;
import dev.skep.model.Constraint;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.wire.Request;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * The parts of the engine, set up for one statement. As a runner, it runs plans in this process.
 */
public final class Workspace implements PlanRunner {
  private final StatementContext context;
  private final StatementCode code;
  private final Functions functions;
  private final Execution execution;
  private final TableReader reader;
  private final Binder binder;
  private final PlanSql sql;
  private Supplier<PlanRunner> runner = () -> this;

  public Workspace(
      StatementContext context,
      StatementCode code,
      Builtins builtins,
      DuckDb database,
      DoubleConsumer progress) {
    this.context = context;
    this.code = code;
    functions = new Functions(builtins, context, code);
    execution = new Execution(database, context, functions, progress);
    reader = new TableReader(context, execution, code);
    binder = new Binder(context, functions, reader);
    sql =
        new PlanSql(
            context, execution, new Stages(execution, context, code), reader, binder.columns());
  }

  public Functions functions() {
    return functions;
  }

  /** Has the statement's plans run elsewhere. The runner is made when it is first needed. */
  public void runPlansOn(Supplier<PlanRunner> other) {
    runner = Suppliers.memoize(other::get);
  }

  PlanRunner runner() {
    return runner.get();
  }

  @Override
  public void deliver(Plan plan, ResultSink sink) {
    List<Expr> values = Plans.expressions(plan);
    if (plan instanceof Plan.Project project
        && project.input().equals(Plan.Values.ONE_ROW)
        && values.stream().allMatch(Expr.Literal.class::isInstance)) {
      execution.deliver(values.stream().map(Expr.Literal.class::cast).toList(), sink);
    } else {
      List<TypeInfo> types = plan.columns().stream().map(Column::type).toList();
      execution.deliver(sql.select(plan), types, sink);
    }
  }

  @Override
  public Written write(Plan plan, Destination destination) {
    return switch (destination) {
      case Destination.IntoTable into ->
          writer().write(into, sql.select(plan), Plans.isSorted(plan), plan.columns());
      case Destination.IntoDirectory into ->
          writer()
              .writeDirectory(
                  into.uri(),
                  into.storage(),
                  sql.select(plan),
                  Plans.isSorted(plan),
                  plan.columns());
    };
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
      execution.run("SELECT count(*) FROM (" + sql.select(binder.optimize(plan)) + ")");
    }
  }

  TableDefinition definition(ASTNode createTable) {
    return TableDefinition.of(createTable, context, code, reader);
  }

  public PlanSql sql() {
    return sql;
  }

  /** Closes the functions first, since one that fails to close must undo the statement. */
  void commit(List<Change> changes) {
    execution.finish();
    context.checkCancelled();
    context.ask(new Request.Commit(changes));
  }
}
