package dev.skep.engine.format;

import dev.skep.engine.duckdb.VectorReader;
import java.io.IOException;

/** Writes files of one format, one after the other. For one thread. */
public interface FormatWriter extends AutoCloseable {
  /** Ends the current file, if any, and begins another. Its name may gain a codec's suffix. */
  void begin(String location) throws IOException;

  /** Writes a range of rows to the current file. */
  void write(VectorReader[] columns, int from, int to) throws IOException;

  void end() throws IOException;

  /** Abandons the current file, if any. */
  @Override
  void close() throws IOException;
}
