package dev.skep.engine.stage;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.ChunkBuilder;
import dev.skep.engine.duckdb.ChunkRow;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.function.run.Generator;
import dev.skep.engine.plan.Plan;
import dev.skep.model.SkepException;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * Runs a table function. It pushes its rows while DuckDB pulls, so it gets a thread of its own, and
 * one input row can give any number of rows in bounded memory.
 */
final class Expansion implements RowSource.Reader {
  private final Handoff handoff = new Handoff();
  private final Thread thread;

  Expansion(Execution execution, StageInput input, Plan.Generate call) {
    execution.onStop(handoff::abort);
    thread = DuckDb.startThread(() -> produce(execution, input, call));
  }

  @Override
  public int read(VectorWriter[] columns, int capacity) {
    try (Chunk chunk = handoff.take()) {
      if (chunk == null) {
        return 0;
      }
      for (int i = 0; i < columns.length; i++) {
        columns[i].reference(chunk, i);
      }
      return chunk.size();
    }
  }

  @Override
  public void close() {
    handoff.abort();
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void produce(Execution execution, StageInput input, Plan.Generate call) {
    int[] kept = call.kept().stream().mapToInt(call.input().columns()::indexOf).toArray();
    try (ChunkBuilder output = new ChunkBuilder(Stage.types(call.columns()), kept)) {
      new Producer(execution, call, output).run(input);
      handoff.end(null);
    } catch (Throwable thrown) {
      handoff.end(SkepException.from(thrown));
    }
  }

  private final class Producer {
    private final ChunkBuilder output;
    private final boolean outer;
    private final ChunkRow row;
    private final Generator generator;
    private final StructObjectInspector inspector;
    private final StructField[] fields;
    private @Nullable Chunk current;
    private boolean forwarded;

    Producer(Execution execution, Plan.Generate call, ChunkBuilder output) {
      this.output = output;
      outer = call.outer();
      row = new ChunkRow(call.input().columns());
      generator =
          new Generator(execution.functions(), call.function(), call.arguments(), row, this::add);
      inspector = generator.inspector();
      fields = inspector.getAllStructFieldRefs().toArray(StructField[]::new);
    }

    void run(StageInput input) {
      try {
        for (Chunk next = input.next(); next != null; next = input.next()) {
          replaceCurrent(next);
          row.bind(next);
          int rows = next.size();
          generator.batch(() -> process(rows));
          flush();
        }
        // As in Hive, rows forwarded now are joined to the last input row.
        generator.close();
        flush();
      } finally {
        replaceCurrent(null);
      }
    }

    private void process(int rows) throws Exception {
      for (int index = 0; index < rows; index++) {
        forwarded = false;
        generator.process(index);
        if (outer && !forwarded) {
          add(null);
        }
      }
    }

    private void add(@Nullable Object values) {
      forwarded = true;
      int index = output.addRow(row.index());
      for (int i = 0; i < fields.length; i++) {
        Object value = values == null ? null : inspector.getStructFieldData(values, fields[i]);
        output.writer(i).write(index, value, fields[i].getFieldObjectInspector());
      }
      if (output.isFull()) {
        flush();
      }
    }

    private void flush() {
      Chunk chunk = output.build(current);
      if (chunk != null) {
        handoff.put(chunk);
      }
    }

    private void replaceCurrent(@Nullable Chunk next) {
      if (current != null) {
        current.close();
      }
      current = next;
    }
  }
}
