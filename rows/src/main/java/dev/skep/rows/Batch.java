package dev.skep.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Result rows in columns, read in place from one array, so that the same bytes go from the worker
 * through the daemon's spool to the driver.
 *
 * <p>Layout, little-endian: the row count and the column count; then for each column its encoding
 * (one byte), a bit per row that is set for NULL (lowest bit first), and either eight bytes per row
 * or {@code rows + 1} four-byte offsets followed by the bytes that they index.
 */
public final class Batch {
  private final ByteBuffer buffer;
  private final int rowCount;
  private final Encoding[] encodings;
  private final int[] nullsStart;
  private final int[] valuesStart;
  private final int[] dataStart;

  /** Wraps the bytes, which must not change afterwards. */
  public Batch(byte[] bytes) {
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    rowCount = buffer.getInt(0);
    int columnCount = buffer.getInt(Integer.BYTES);
    encodings = new Encoding[columnCount];
    nullsStart = new int[columnCount];
    valuesStart = new int[columnCount];
    dataStart = new int[columnCount];
    int position = 2 * Integer.BYTES;
    for (int column = 0; column < columnCount; column++) {
      encodings[column] = Encoding.values()[bytes[position]];
      nullsStart[column] = position + 1;
      valuesStart[column] = nullsStart[column] + (rowCount + 7) / 8;
      if (encodings[column] == Encoding.BYTES) {
        dataStart[column] = valuesStart[column] + (rowCount + 1) * Integer.BYTES;
        position = start(column, rowCount);
      } else {
        position = valuesStart[column] + rowCount * Long.BYTES;
      }
    }
  }

  /** The whole batch, which is also the array that {@link #start} points into. */
  public byte[] bytes() {
    return buffer.array();
  }

  public int rowCount() {
    return rowCount;
  }

  public int columnCount() {
    return encodings.length;
  }

  public Encoding encoding(int column) {
    return encodings[column];
  }

  public boolean isNull(int column, int row) {
    return (buffer.get(nullsStart[column] + (row >>> 3)) & (1 << (row & 7))) != 0;
  }

  public long getLong(int column, int row) {
    return buffer.getLong(valuesStart[column] + row * Long.BYTES);
  }

  /** The rows in which the column is NULL. */
  public BitSet nulls(int column) {
    return BitSet.valueOf(ByteBuffer.wrap(bytes(), nullsStart[column], (rowCount + 7) / 8));
  }

  /** A view of a column's whole numbers, or of the bits of its doubles. */
  public LongBuffer longs(int column) {
    return ByteBuffer.wrap(bytes(), valuesStart[column], rowCount * Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer();
  }

  public double getDouble(int column, int row) {
    return Double.longBitsToDouble(getLong(column, row));
  }

  /** Where a {@link Encoding#BYTES} value begins in {@link #bytes}. */
  public int start(int column, int row) {
    return dataStart[column] + buffer.getInt(valuesStart[column] + row * Integer.BYTES);
  }

  public int length(int column, int row) {
    return start(column, row + 1) - start(column, row);
  }

  public byte[] getBytes(int column, int row) {
    return Arrays.copyOfRange(bytes(), start(column, row), start(column, row + 1));
  }

  public String getString(int column, int row) {
    return new String(bytes(), start(column, row), length(column, row), UTF_8);
  }
}
