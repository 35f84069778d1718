package dev.skep.engine.stage;

import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.ChunkRow;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.function.Evaluator;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.value.Value;
import java.util.List;

/** Evaluates expressions on every row, in order, with one instance of each function. */
final class Projection implements RowSource.Reader {
  private final StageInput input;
  private final ChunkRow row;
  private final Evaluator evaluator;
  private final Value[] values;

  Projection(Functions functions, StageInput input, List<Column> inputs, List<Expr> expressions) {
    this.input = input;
    this.row = new ChunkRow(inputs);
    this.evaluator = new Evaluator(functions, expressions, row);
    this.values = evaluator.values();
  }

  @Override
  public int read(VectorWriter[] columns, int capacity) {
    try (Chunk chunk = input.next()) {
      if (chunk == null) {
        return 0;
      }
      int rows = chunk.size();
      row.bind(chunk);
      evaluator.batch(
          () -> {
            for (int index = 0; index < rows; index++) {
              evaluator.moveTo(index);
              for (int i = 0; i < values.length; i++) {
                columns[i].write(index, values[i].get(), values[i].inspector());
              }
            }
          });
      return rows;
    }
  }

  @Override
  public void close() {}
}
