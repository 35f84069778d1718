package dev.skep.engine.duckdb;

import dev.skep.engine.plan.Column;
import java.io.IOException;
import java.util.List;

/**
 * Rows that Java code supplies to a query. Splits are read in parallel, except where the query
 * keeps the order of its rows: then they are read one after the other.
 */
public interface RowSource {
  /** At least one. */
  List<Column> columns();

  /** A guess that guides the order of joins; negative if there is none. */
  default long estimatedRows() {
    return -1;
  }

  /** Called each time a scan of the source begins. */
  List<? extends Split> splits() throws IOException;

  /** Called once when the statement has finished reading, after its readers are closed. */
  default void close() {}

  /** A part of the rows, opened when a thread is free for it. */
  interface Split {
    Reader open() throws IOException;
  }

  /** Reads one split, on one thread at a time. Always closed, also if not read to its end. */
  interface Reader extends AutoCloseable {
    /** Writes rows 0 to n - 1 of every column and returns n: at most the capacity, 0 at the end. */
    int read(VectorWriter[] columns, int capacity) throws IOException;

    @Override
    void close() throws IOException;
  }
}
