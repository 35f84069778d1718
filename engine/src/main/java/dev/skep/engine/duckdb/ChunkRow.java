package dev.skep.engine.duckdb;

import dev.skep.engine.plan.Column;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a chunk, as the input of expressions. */
public final class ChunkRow extends Row {
  private final Map<Column, Integer> positions = new HashMap<>();
  private final List<Use> uses = new ArrayList<>();

  private record Use(VectorReader reader, int position) {}

  /**
   * @param columns the chunk's columns, in order
   */
  public ChunkRow(List<Column> columns) {
    for (int i = 0; i < columns.size(); i++) {
      positions.putIfAbsent(columns.get(i), i);
    }
  }

  @Override
  public Value column(Column column) {
    Integer position = positions.get(column);
    if (position == null) {
      throw new IllegalArgumentException(column + " is not among " + positions.keySet());
    }
    VectorReader reader = new VectorReader(column.type());
    uses.add(new Use(reader, position));
    return ColumnValues.of(reader, this);
  }

  public void bind(Chunk chunk) {
    bind(chunk.handle());
  }

  void bind(long chunk) {
    span(0, (int) Api.DATA_CHUNK_GET_SIZE.call(chunk));
    for (Use use : uses) {
      use.reader().bind(Api.DATA_CHUNK_GET_VECTOR.call(chunk, use.position()));
    }
  }
}
