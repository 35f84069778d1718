package dev.skep.jdbc;

import dev.skep.rows.Batch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** A position in an execution's batches, which the accessors read in place. */
final class BatchCursor implements Cursor {
  private final Execution execution;
  private final List<ColumnAccessor> accessors = new ArrayList<>();
  private @Nullable Batch batch;
  private int row;
  private boolean wasNull;
  private long rowsLeft;

  BatchCursor(Execution execution) {
    this.execution = execution;
    this.rowsLeft = execution.maxRows();
  }

  @Override
  public List<Accessor> createAccessors(
      List<ColumnMetaData> columns, Calendar localCalendar, ArrayImpl.Factory factory) {
    for (ColumnMetaData column : columns) {
      accessors.add(new ColumnAccessor(this, column, localCalendar));
    }
    return List.copyOf(accessors);
  }

  ColumnAccessor accessor(int column) throws SQLException {
    if (column < 1 || column > accessors.size()) {
      throw Errors.of(
          Errors.BAD_INDEX, "There is no column " + column + "; there are " + accessors.size());
    }
    return accessors.get(column - 1);
  }

  @Override
  public boolean next() throws SQLException {
    execution.checkNotCancelled();
    if (rowsLeft == 0) {
      batch = null;
      return false;
    }
    rowsLeft--;
    row++;
    while (batch == null || row >= batch.rowCount()) {
      batch = null;
      batch = execution.nextBatch();
      row = 0;
      if (batch == null) {
        return false;
      }
    }
    return true;
  }

  /** The batch that holds the current row, or null if the column is NULL there. */
  @Nullable Batch read(int column) throws SQLException {
    if (batch == null) {
      throw Errors.of(Errors.NO_ROW, "The result set is not on a row; call next() first");
    }
    wasNull = batch.isNull(column, row);
    return wasNull ? null : batch;
  }

  int row() {
    return row;
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public void close() {
    execution.release();
  }
}
