package dev.skep.engine.stage;

import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.ChunkRow;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.function.Evaluator;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Evaluates expressions on every row, in order, with one instance of each function. */
final class Projection implements RowSource.Reader {
  private final StageInput input;
  private final ChunkRow row;
  private final Evaluator evaluator;
  private final Value[] values;

  /** For each output, the position of the input that it passes on, or -1. */
  private final int[] passed;

  private final int[] computed;

  Projection(Functions functions, StageInput input, Plan.Project project) {
    List<Column> inputs = project.input().columns();
    List<Expr> outputs = Plans.expressions(project);
    this.input = input;
    passed =
        outputs.stream()
            .mapToInt(each -> each instanceof Expr.Ref ref ? inputs.indexOf(ref.column()) : -1)
            .toArray();
    computed = IntStream.range(0, passed.length).filter(i -> passed[i] < 0).toArray();
    row = new ChunkRow(inputs);
    evaluator =
        new Evaluator(functions, Arrays.stream(computed).mapToObj(outputs::get).toList(), row);
    values = evaluator.values();
  }

  @Override
  public int read(VectorWriter[] columns, int capacity) {
    try (Chunk chunk = input.next()) {
      if (chunk == null) {
        return 0;
      }
      int rows = chunk.size();
      for (int i = 0; i < passed.length; i++) {
        if (passed[i] >= 0) {
          columns[i].reference(chunk, passed[i]);
        }
      }
      row.bind(chunk);
      evaluator.batch(
          () -> {
            for (int index = 0; index < rows; index++) {
              evaluator.moveTo(index);
              for (int i = 0; i < values.length; i++) {
                columns[computed[i]].write(index, values[i].get(), values[i].inspector());
              }
            }
          });
      return rows;
    }
  }

  @Override
  public void close() {}
}
