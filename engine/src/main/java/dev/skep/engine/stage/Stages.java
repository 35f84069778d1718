package dev.skep.engine.stage;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Script;
import dev.skep.engine.plan.TableFunction;
import dev.skep.engine.script.Transform;
import java.util.List;

/**
 * Operators that cannot be expressions, because they need their rows in order or make any number of
 * them. Each takes a SELECT of exactly its inputs, and gives a FROM item.
 */
public final class Stages {
  private final Execution execution;
  private final StatementContext context;
  private final StatementCode code;

  public Stages(Execution execution, StatementContext context, StatementCode code) {
    this.execution = execution;
    this.context = context;
    this.code = code;
  }

  /** A user's function may forward without bound, or when it is closed. No built-in does. */
  public static boolean isNeededFor(TableFunction function) {
    return function.isUserCode();
  }

  /** For stateful calls. Each output is the expression at its position. */
  public String project(
      String childSql, List<Column> inputs, List<Expr> expressions, List<Column> outputs) {
    Stage.Readers readers =
        input -> new Projection(execution.functions(), input, inputs, expressions);
    return execution.source(new Stage(execution, childSql, inputs, outputs, false, readers));
  }

  /** Gives the kept inputs and then the produced columns. */
  public String tableFunction(
      String childSql,
      List<Column> inputs,
      List<Column> kept,
      TableFunction function,
      List<Expr> arguments,
      List<Column> produced,
      boolean outer) {
    var call = new Expansion.Call(function, arguments, inputs, kept, produced, outer);
    // What it forwards on closing must not depend on the number of threads.
    boolean parallel = !function.mayForwardOnClose();
    Stage.Readers readers = input -> new Expansion(execution, input, call);
    return execution.source(
        new Stage(execution, childSql, inputs, call.outputs(), parallel, readers));
  }

  /**
   * For each frame, the id of its last row as the key, and the call's result.
   *
   * @param inputs the id that ends a row's frame, the row's place in its partition, the sizes of
   *     its frame and partition, and then the call's arguments; sorted by partition and place
   * @param onUnreliable is told if the results must be dropped
   */
  public String runningFrames(
      String childSql, List<Column> inputs, AggregateCall call, Column key, Runnable onUnreliable) {
    Stage.Readers readers =
        input -> new RunningFrames(execution.functions(), input, inputs, call, onUnreliable);
    return execution.source(
        new Stage(execution, childSql, inputs, List.of(key, call.column()), false, readers));
  }

  public String transform(
      String childSql, List<Column> inputs, Script script, List<Column> outputs) {
    Transform transform =
        new Transform(execution, context, code, script, Stage.types(inputs), Stage.types(outputs));
    Stage.Readers readers = input -> transform.run(input::next);
    return execution.source(
        new Stage(execution, childSql, inputs, outputs, !script.ordered(), readers));
  }
}
