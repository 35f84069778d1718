package dev.skep.engine.stage;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Script;
import dev.skep.engine.script.Transform;
import java.util.List;

/**
 * Operators that cannot be expressions, because they need their rows in order or make any number of
 * them. Each takes a SELECT of exactly its inputs, and gives a FROM item.
 */
public final class Stages {
  /** Up to here one instance sees all rows, as on Hive, where so few make one task. */
  public static final int SMALL_INPUT_ROWS = 100_000;

  private final Execution execution;
  private final StatementContext context;
  private final StatementCode code;

  public Stages(Execution execution, StatementContext context, StatementCode code) {
    this.execution = execution;
    this.context = context;
    this.code = code;
  }

  public String source(Plan.Stage stage, String childSql) {
    Stage.Readers readers =
        switch (stage.operator()) {
          case Plan.Project project ->
              input -> new Projection(execution.functions(), input, project);
          case Plan.Generate generate -> input -> new Expansion(execution, input, generate);
          case Plan.Transform(Plan rows, Script script, List<Column> outputs) -> {
            var transform =
                new Transform(
                    execution,
                    context,
                    code,
                    script,
                    Stage.types(rows.columns()),
                    Stage.types(outputs));
            yield input -> transform.run(input::next);
          }
          default ->
              throw new IllegalArgumentException("no stage runs " + stage.operator().getClass());
        };
    return execution.source(
        new Stage(
            execution,
            childSql,
            stage.input().columns(),
            stage.columns(),
            !stage.serial(),
            stage.rows(),
            readers));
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
        new Stage(execution, childSql, inputs, List.of(key, call.column()), false, -1, readers));
  }
}
