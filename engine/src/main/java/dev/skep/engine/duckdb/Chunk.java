package dev.skep.engine.duckdb;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Up to a few thousand rows in DuckDB's memory, which stays allocated until this is closed. */
public final class Chunk implements AutoCloseable {
  private final long handle;
  private final AtomicBoolean closed = new AtomicBoolean();

  Chunk(long handle) {
    this.handle = handle;
  }

  public int size() {
    return (int) Api.DATA_CHUNK_GET_SIZE.call(handle);
  }

  /** Readers for {@link #bind}. */
  public static VectorReader[] readers(List<TypeInfo> types) {
    return types.stream().map(VectorReader::new).toArray(VectorReader[]::new);
  }

  /** Points one reader at each column. */
  public void bind(VectorReader[] readers) {
    for (int i = 0; i < readers.length; i++) {
      readers[i].bind(vector(i));
    }
  }

  long handle() {
    return handle;
  }

  long vector(int column) {
    return Api.DATA_CHUNK_GET_VECTOR.call(handle, column);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      Api.DESTROY_DATA_CHUNK.destroy(handle);
    }
  }
}
