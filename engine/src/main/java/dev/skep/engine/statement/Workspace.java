package dev.skep.engine.statement;

import dev.skep.engine.StatementContext;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.TableDefinition;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.function.Builtins;
import dev.skep.engine.function.Functions;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.render.PlanSql;
import dev.skep.engine.sql.Binder;
import dev.skep.engine.stage.Stages;
import dev.skep.engine.table.TableReader;
import dev.skep.engine.table.TableWriter;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.wire.Request;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** The parts of the engine, set up for one statement. */
public final class Workspace {
  private final StatementContext context;
  private final StatementCode code;
  private final Functions functions;
  private final Execution execution;
  private final TableReader reader;
  private final Binder binder;
  private final PlanSql sql;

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

  StatementContext context() {
    return context;
  }

  Execution execution() {
    return execution;
  }

  TableReader reader() {
    return reader;
  }

  Binder binder() {
    return binder;
  }

  TableWriter writer() {
    return new TableWriter(context, execution, code);
  }

  void runDdl(ASTNode tree) {
    new Ddl(context, code, reader, writer()).run(tree, this::commit);
  }

  TableDefinition definition(ASTNode createTable) {
    return TableDefinition.of(createTable, context, code, reader);
  }

  /** An optimized plan in DuckDB's SQL. */
  String sql(Plan plan) {
    return sql.select(plan);
  }

  /** Closes the functions first, since one that fails to close must undo the statement. */
  void commit(List<Change> changes) {
    execution.finish();
    context.checkCancelled();
    context.ask(new Request.Commit(changes));
  }
}
