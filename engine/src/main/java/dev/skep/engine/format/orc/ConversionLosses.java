package dev.skep.engine.format.orc;

import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFile;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.SchemaEvolution;

/**
 * Counts the values of one file that became NULL when ORC converted them to the table's types. ORC
 * does not tell, so those that remain are compared with the file's statistics once all are read.
 */
final class ConversionLosses {
  private final Scan scan;
  private final TableFile file;
  private final long[] present;
  private long rows;

  ConversionLosses(Scan scan, TableFile file) {
    this.scan = scan;
    this.file = file;
    this.present = new long[scan.positions().size()];
  }

  /** Notes the first so many rows of a batch, from any of the file's readers. */
  synchronized void add(
      Reader reader,
      SchemaEvolution evolution,
      FileColumns found,
      VectorizedRowBatch batch,
      int size) {
    if (!evolution.hasConversion()) {
      return;
    }
    for (int i = 0; i < present.length; i++) {
      present[i] += countPresent(found.vector(batch, i), size);
    }
    rows += size;
    if (rows == reader.getNumberOfRows()) {
      report(reader.getStatistics(), evolution, found);
    }
  }

  private void report(ColumnStatistics[] statistics, SchemaEvolution evolution, FileColumns found) {
    for (int i = 0; i < present.length; i++) {
      String name = scan.name(i);
      TypeDescription declared = found.type(i);
      TypeDescription stored = evolution.getFileType(declared);
      if (stored != null && stored.getId() < statistics.length) {
        long lost = statistics[stored.getId()].getNumberOfValues() - present[i];
        if (lost > 0) {
          scan.unread()
              .add(
                  lost,
                  () ->
                      "In %s, column %s holds values of type %s that are no %s"
                          .formatted(file.location(), name, stored, declared));
        }
      }
    }
  }

  private static int countPresent(ColumnVector vector, int size) {
    int count = size;
    for (int row = 0; !vector.noNulls && row < size; row++) {
      if (vector.isNull[vector.isRepeating ? 0 : row]) {
        count--;
      }
    }
    return count;
  }
}
