package dev.skep.engine.stage;

import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.ChunkRow;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.function.Evaluator;
import dev.skep.engine.function.Functions;
import dev.skep.engine.function.run.RunningAggregate;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan.AggregateCall;
import java.util.List;

/** Feeds sorted rows to a running aggregate, and gives a result for each row that ends a frame. */
final class RunningFrames implements RowSource.Reader {
  private final StageInput input;
  private final ChunkRow row;
  private final VectorReader[] marks;
  private final RunningAggregate aggregate;
  private final Runnable onUnreliable;

  /**
   * @param inputs as {@link Stages#runningFrames} describes them
   */
  RunningFrames(
      Functions functions,
      StageInput input,
      List<Column> inputs,
      AggregateCall call,
      Runnable onUnreliable) {
    this.input = input;
    this.onUnreliable = onUnreliable;
    row = new ChunkRow(inputs);
    marks = Chunk.readers(Stage.types(inputs.subList(0, 4)));
    Evaluator arguments = new Evaluator(functions, call.arguments().values(), row);
    aggregate = RunningAggregate.of(call.function(), call.arguments(), arguments.values());
  }

  @Override
  public int read(VectorWriter[] columns, int capacity) {
    int[] written = {0};
    while (written[0] == 0 && aggregate.isReliable()) {
      try (Chunk chunk = input.next()) {
        if (chunk == null) {
          return 0;
        }
        row.bind(chunk);
        chunk.bind(marks);
        aggregate.batch(() -> written[0] = feed(chunk.size(), columns));
      }
    }
    if (!aggregate.isReliable()) {
      onUnreliable.run();
    }
    return written[0];
  }

  private int feed(int rows, VectorWriter[] columns) {
    int written = 0;
    for (int index = 0; index < rows && aggregate.isReliable(); index++) {
      long place = marks[1].getLong(index);
      long frameSize = marks[2].getLong(index);
      if (place == 1) {
        long partitionSize = marks[3].getLong(index);
        aggregate.startPartition(partitionSize, frameSize == partitionSize);
      }
      row.moveTo(index);
      aggregate.add();
      if (place == frameSize) {
        columns[0].setLong(written, marks[0].getLong(index));
        columns[1].write(written++, aggregate.result(), aggregate.resultInspector());
      }
    }
    return written;
  }

  @Override
  public void close() {}
}
