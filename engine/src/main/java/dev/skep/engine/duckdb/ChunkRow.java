package dev.skep.engine.duckdb;

import dev.skep.engine.function.Row;
import dev.skep.engine.function.Value;
import dev.skep.engine.plan.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a chunk, as the input of expressions. */
public final class ChunkRow extends Row {
  private final List<Column> columns;
  private final List<ColumnValue> uses = new ArrayList<>();

  /**
   * @param columns the chunk's columns, in order
   */
  public ChunkRow(List<Column> columns) {
    this.columns = columns;
  }

  @Override
  public Value column(Column column) {
    int position = columns.indexOf(column);
    if (position < 0) {
      throw new IllegalArgumentException(column + " is not among " + columns);
    }
    ColumnValue value = new ColumnValue(new VectorReader(column.type()), position, this);
    uses.add(value);
    return value;
  }

  public void bind(Chunk chunk) {
    bind(chunk.handle());
  }

  void bind(long chunk) {
    for (ColumnValue use : uses) {
      use.reader.bind(Api.DATA_CHUNK_GET_VECTOR.call(chunk, use.position));
    }
  }

  private static final class ColumnValue extends Value {
    final VectorReader reader;
    final int position;
    private final Row row;

    ColumnValue(VectorReader reader, int position, Row row) {
      super(reader.inspector());
      this.reader = reader;
      this.position = position;
      this.row = row;
    }

    @Override
    public @Nullable Object get() {
      return reader.read(row.index());
    }
  }
}
