package dev.skep.engine.format.acid;

import dev.skep.engine.format.FileSystems;
import dev.skep.protocol.table.Deletes;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.hive.common.ValidWriteIdList;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;

/** Reads the fields that Hive stores in front of each row of a transactional table. */
final class AcidEvents {
  private static final int ORIGINAL_WRITE = 1;
  private static final int BUCKET = 2;
  private static final int ROW = 3;
  private static final int CURRENT_WRITE = 4;

  interface Visitor {
    /**
     * @param by the write that inserted or deleted the row that the other three name
     */
    void visit(long writeId, int bucket, long row, long by);
  }

  private AcidEvents() {}

  static Reader open(FileSystems files, Deletes.File file) throws IOException {
    return OrcFile.createReader(
        Uris.hadoopPath(file.location()),
        OrcFile.readerOptions(files.conf())
            .filesystem(files.hadoop(file.location()))
            .maxLength(file.size()));
  }

  /**
   * The name of a file's first row, if its statistics show that one valid write numbered all in a
   * row.
   */
  static Optional<Deletes.RowId> onlyRun(
      FileSystems files, Deletes.File file, ValidWriteIdList valid) throws IOException {
    try (Reader reader = open(files, file)) {
      ColumnStatistics[] all = reader.getStatistics();
      long[] least = new long[CURRENT_WRITE + 1];
      for (int field = ORIGINAL_WRITE; field <= CURRENT_WRITE; field++) {
        if (all.length <= field + 1
            || !(all[field + 1] instanceof IntegerColumnStatistics range)
            || range.getMaximum() - range.getMinimum()
                != (field == ROW ? reader.getNumberOfRows() - 1 : 0)) {
          return Optional.empty();
        }
        least[field] = range.getMinimum();
      }
      return Optional.of(new Deletes.RowId(least[ORIGINAL_WRITE], (int) least[BUCKET], least[ROW]))
          .filter(_ -> valid.isWriteIdValid(least[CURRENT_WRITE]));
    }
  }

  static void read(FileSystems files, Deletes.File file, Visitor visitor) throws IOException {
    try (Reader reader = open(files, file)) {
      TypeDescription schema = reader.getSchema();
      boolean[] included = new boolean[schema.getMaximumId() + 1];
      // The root is column 0, so a field's column is one more than its position.
      Arrays.fill(included, 0, CURRENT_WRITE + 2, true);
      VectorizedRowBatch batch = schema.createRowBatch();
      try (RecordReader rows =
          reader.rows(
              reader.options().include(included).useSelected(false).includeAcidColumns(true))) {
        while (rows.nextBatch(batch)) {
          for (int i = 0; i < batch.size; i++) {
            visitor.visit(
                get(batch, ORIGINAL_WRITE, i),
                (int) get(batch, BUCKET, i),
                get(batch, ROW, i),
                get(batch, CURRENT_WRITE, i));
          }
        }
      }
    }
  }

  private static long get(VectorizedRowBatch batch, int field, int row) {
    var vector = (LongColumnVector) batch.cols[field];
    return vector.vector[vector.isRepeating ? 0 : row];
  }
}
