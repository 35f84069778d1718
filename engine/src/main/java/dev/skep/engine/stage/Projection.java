package dev.skep.engine.stage;

import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.ChunkRow;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.function.Evaluator;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions on every row, in order, with one instance of each function. */
final class Projection implements RowSource.Reader {
  private static final int CHUNKS_PER_LONG_BATCH = 16;

  private final StageInput input;
  private final int mostChunks;
  private final List<Chunk> batch = new ArrayList<>();
  private int next;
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
    mostChunks = Exprs.wantLongBatches(outputs) ? CHUNKS_PER_LONG_BATCH : 1;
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
    try (Chunk chunk = nextChunk()) {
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
          next - 1,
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

  private @Nullable Chunk nextChunk() {
    if (next == batch.size()) {
      batch.clear();
      next = 0;
      while (batch.size() < mostChunks && input.next() instanceof Chunk chunk) {
        batch.add(chunk);
      }
      if (batch.isEmpty()) {
        return null;
      }
      row.bind(batch.getFirst());
      evaluator.lookAhead(batch.size(), part -> row.bind(batch.get(part)));
    }
    return batch.get(next++);
  }

  @Override
  public void close() {
    batch.forEach(Chunk::close);
  }
}
