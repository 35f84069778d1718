package dev.skep.server.avatica;

import dev.skep.jdbc.wire.ColumnDescription;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.rows.Batch;
import dev.skep.server.session.Slice;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Boxes a result's batches into the frames that a plain Avatica client reads. */
final class Frames {
  private static final int DEFAULT_ROWS = 1000;

  private final Results results;
  private final List<ColumnMetaData> columns = new ArrayList<>();

  private long offset;

  /** The results must be ready. */
  Frames(Results results) {
    this.results = results;
    for (ColumnDescription column : results.takeColumns()) {
      columns.add(toAvatica(column, columns.size()));
    }
  }

  List<ColumnMetaData> columns() {
    return columns;
  }

  /**
   * The next rows. If none come soon the frame is empty and unfinished, and the client asks again.
   */
  synchronized Meta.Frame next(long from, int maxRows) {
    if (from != offset) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Rows are read once and in order: the next is " + offset + ", not " + from);
    }

    long wanted = Math.min(maxRows > 0 ? maxRows : DEFAULT_ROWS, results.maxRows() - offset);
    List<Object> rows = new ArrayList<>();
    for (Slice slice : results.take(wanted)) {
      for (int row = slice.start(); row < slice.end(); row++) {
        List<@Nullable Object> cells = new ArrayList<>(columns.size());
        for (ColumnMetaData column : columns) {
          cells.add(
              slice.batch().isNull(column.ordinal, row) ? null : value(slice.batch(), column, row));
        }
        rows.add(cells);
      }
    }
    offset += rows.size();
    return new Meta.Frame(from, results.isDone(), rows);
  }

  private static Object value(Batch batch, ColumnMetaData column, int row) {
    int index = column.ordinal;
    return switch (column.type.id) {
      case Types.BOOLEAN -> batch.getLong(index, row) != 0;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> batch.getLong(index, row);
      case Types.FLOAT -> Double.valueOf(Float.toString((float) batch.getDouble(index, row)));
      case Types.DOUBLE -> batch.getDouble(index, row);
      case Types.DECIMAL -> new BigDecimal(batch.getString(index, row));
      case Types.BINARY -> batch.getBytes(index, row);
      case Types.DATE -> (int) LocalDate.parse(batch.getString(index, row)).toEpochDay();
      case Types.TIMESTAMP ->
          LocalDateTime.parse(batch.getString(index, row).replace(' ', 'T'))
              .toInstant(ZoneOffset.UTC)
              .toEpochMilli();
      default -> batch.getString(index, row);
    };
  }

  /** Whatever travels as text is declared as text, which every Avatica client can read. */
  private static ColumnMetaData toAvatica(ColumnDescription column, int ordinal) {
    return switch (column.jdbcType) {
      case Types.BOOLEAN -> column.toAvatica(ordinal, Rep.BOOLEAN, Boolean.class);
      case Types.TINYINT -> column.toAvatica(ordinal, Rep.BYTE, Byte.class);
      case Types.SMALLINT -> column.toAvatica(ordinal, Rep.SHORT, Short.class);
      case Types.INTEGER -> column.toAvatica(ordinal, Rep.INTEGER, Integer.class);
      case Types.BIGINT -> column.toAvatica(ordinal, Rep.LONG, Long.class);
      case Types.FLOAT, Types.DOUBLE -> column.toAvatica(ordinal, Rep.DOUBLE, Double.class);
      case Types.DECIMAL -> column.toAvatica(ordinal, Rep.NUMBER, BigDecimal.class);
      case Types.BINARY -> column.toAvatica(ordinal, Rep.BYTE_STRING, byte[].class);
      case Types.DATE -> column.toAvatica(ordinal, Rep.INTEGER, Date.class);
      case Types.TIMESTAMP -> column.toAvatica(ordinal, Rep.LONG, Timestamp.class);
      default ->
          new ColumnDescription(column.label, column.typeName, Types.VARCHAR, column.precision, 0)
              .toAvatica(ordinal, Rep.STRING, String.class);
    };
  }
}
