package dev.skep.engine.duckdb;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.value.Memory;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Makes chunks whose first columns are copied from rows of another, and whose rest are written. */
public final class ChunkBuilder implements AutoCloseable {
  private final List<DuckTypes.Layout> layouts;
  private final int[] copied;
  private final VectorWriter[] writers;
  private final long selection = Api.CREATE_SELECTION_VECTOR.call(Api.CHUNK_ROWS);
  private final long sourceRows = Api.SELECTION_VECTOR_GET_DATA_PTR.call(selection);
  private @Nullable Chunk chunk;
  private int size;

  /**
   * @param copied the source's position of each copied column
   */
  public ChunkBuilder(List<TypeInfo> types, int[] copied) {
    this.layouts = types.stream().map(DuckTypes::layout).toList();
    this.copied = copied.clone();
    this.writers = types.stream().map(VectorWriter::new).toArray(VectorWriter[]::new);
  }

  /** Adds a row that takes its copied columns from this row of the source, and gives its number. */
  public int addRow(int sourceRow) {
    if (chunk == null) {
      begin();
    }
    Memory.putInt(sourceRows + (long) Integer.BYTES * size, sourceRow);
    return size++;
  }

  /** Counts from the first column that is not copied. */
  public VectorWriter writer(int index) {
    return writers[copied.length + index];
  }

  public boolean isFull() {
    return size == Api.CHUNK_ROWS;
  }

  /**
   * Gives the rows added so far, or null if there are none.
   *
   * @param source null to fill the copied columns with NULL
   */
  public @Nullable Chunk build(@Nullable Chunk source) {
    Chunk built = chunk;
    if (built == null) {
      return null;
    }
    for (int i = 0; i < copied.length; i++) {
      if (source != null) {
        writers[i].copy(source.vector(copied[i]), selection, size);
      } else {
        for (int row = 0; row < size; row++) {
          writers[i].setNull(row);
        }
      }
    }
    for (VectorWriter writer : writers) {
      writer.flush();
    }
    Api.DATA_CHUNK_SET_SIZE.call(built.handle(), size);
    chunk = null;
    size = 0;
    return built;
  }

  @Override
  public void close() {
    if (chunk != null) {
      chunk.close();
    }
    Api.DESTROY_SELECTION_VECTOR.call(selection);
  }

  private void begin() {
    try (LogicalTypes types = new LogicalTypes()) {
      chunk = new Chunk(Api.CREATE_DATA_CHUNK.call(types.arrayOf(layouts), layouts.size()));
    }
    for (int i = 0; i < writers.length; i++) {
      writers[i].bind(chunk.vector(i));
    }
  }
}
