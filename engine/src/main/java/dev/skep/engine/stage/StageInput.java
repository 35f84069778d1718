package dev.skep.engine.stage;

import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.Query;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The rows of a stage's child query, which its readers take in turn. */
final class StageInput implements AutoCloseable {
  private final Query query;
  private final Queue<Chunk> ahead = new ConcurrentLinkedQueue<>();

  StageInput(Query query) {
    this.query = query;
  }

  /** The next chunk, which the caller must close, or null at the end. */
  @Nullable Chunk next() {
    Chunk chunk = ahead.poll();
    return chunk != null ? chunk : query.next();
  }

  /** Reads ahead to tell. */
  boolean hasMoreRowsThan(int limit) {
    for (int rows = 0; rows <= limit; ) {
      Chunk chunk = query.next();
      if (chunk == null) {
        return false;
      }
      rows += chunk.size();
      ahead.add(chunk);
    }
    return true;
  }

  @Override
  public void close() {
    ahead.forEach(Chunk::close);
  }
}
