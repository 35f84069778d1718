package dev.skep.engine.duckdb;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.skep.engine.builtin.DuckTypes.Layout;
import dev.skep.engine.value.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A running SELECT, whose chunks any number of threads may take in turn. */
public final class Query implements AutoCloseable {
  private final Connections connections;
  private final long connection;
  private final MemorySegment result = Arena.ofAuto().allocate(Api.RESULT);
  private long statement;
  private boolean ended;
  private boolean closed;

  Query(Connections connections, String sql, List<Layout> columns, boolean outermost) {
    this.connections = connections;
    this.connection = connections.borrow(outermost);
    try {
      prepare(sql);
      if (!hasTypes(columns)) {
        // Vectors are read by address, so a column's type must be exactly the expected one.
        prepare(castTo(columns, sql));
      }
      if (Api.failed(Api.EXECUTE_PREPARED_STREAMING.call(statement, result.address()))) {
        throw connections.failure(Memory.getString(Api.RESULT_ERROR.call(result.address())));
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Runs statements to their end, and gives the count of rows that the last one wrote. */
  static long run(long connection, String sql, Function<String, RuntimeException> failure) {
    try (Arena arena = Arena.ofConfined()) {
      long result = arena.allocate(Api.RESULT).address();
      try {
        if (Api.failed(Api.QUERY.call(connection, sql, result))) {
          throw failure.apply(Memory.getString(Api.RESULT_ERROR.call(result)));
        }
        return Api.ROWS_CHANGED.call(result);
      } finally {
        Api.DESTROY_RESULT.call(result);
      }
    }
  }

  /** The next chunk, which the caller must close, or null at the end. */
  public synchronized @Nullable Chunk next() {
    if (ended) {
      return null;
    }
    connections.checkStopped();
    if (closed) {
      throw new IllegalStateException("the query is closed");
    }
    long chunk = Api.fetchChunk(result);
    if (chunk != 0) {
      return new Chunk(chunk);
    }
    long error = Api.RESULT_ERROR.call(result.address());
    if (error != 0) {
      throw connections.failure(Memory.getString(error));
    }
    ended = true;
    close();
    return null;
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    Api.DESTROY_RESULT.call(result.address());
    Api.DESTROY_PREPARE.destroy(statement);
    // Tasks of an unfinished query run on until its connection is closed.
    connections.release(connection, ended);
  }

  private void prepare(String sql) {
    Api.DESTROY_PREPARE.destroy(statement);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      long state = Api.PREPARE.call(connection, sql, out.address());
      statement = out.get(JAVA_LONG, 0);
      if (Api.failed(state)) {
        throw connections.failure(Memory.getString(Api.PREPARE_ERROR.call(statement)));
      }
    }
  }

  private boolean hasTypes(List<Layout> columns) {
    if (Api.PREPARED_STATEMENT_COLUMN_COUNT.call(statement) < columns.size()) {
      return false;
    }
    try (LogicalTypes types = new LogicalTypes()) {
      for (int i = 0; i < columns.size(); i++) {
        long actual = Api.PREPARED_STATEMENT_COLUMN_LOGICAL_TYPE.call(statement, i);
        if (!types.matches(actual, columns.get(i))) {
          return false;
        }
      }
      return true;
    }
  }

  private static String castTo(List<Layout> columns, String sql) {
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM (" + sql + ")");
    for (int i = 0; i < columns.size(); i++) {
      select.add("CAST(#" + (i + 1) + " AS " + columns.get(i).sql() + ")");
    }
    return select.toString();
  }
}
