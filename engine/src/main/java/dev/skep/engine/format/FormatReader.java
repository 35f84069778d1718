package dev.skep.engine.format;

import dev.skep.engine.duckdb.RowSource;
import java.io.IOException;
import java.util.List;

/** Reads the wanted columns of a scan from files of one format, in Java. */
public interface FormatReader {
  /** The parts of a file that can be read side by side, in order. */
  List<RowSource.Split> splits(TableFile file) throws IOException;

  /** About how many rows a file holds; negative if a look at it does not tell. */
  default long estimateRows(TableFile file) throws IOException {
    return -1;
  }

  /** Whether it can fill the column after the wanted ones with each row's position in its file. */
  default boolean givesRowPositions() {
    return false;
  }
}
