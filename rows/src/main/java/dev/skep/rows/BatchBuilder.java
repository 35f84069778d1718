package dev.skep.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Collects values, row by row or column by column, into a {@link Batch}. Reusable. */
public final class BatchBuilder {
  private final ColumnBuilder[] columns;

  public BatchBuilder(List<Encoding> encodings) {
    columns = encodings.stream().map(ColumnBuilder::new).toArray(ColumnBuilder[]::new);
  }

  public ColumnBuilder column(int index) {
    return columns[index];
  }

  public int rowCount() {
    return columns[0].count;
  }

  /** The size in bytes of the batch that {@link #build} would make. */
  public long size() {
    long size = 2 * Integer.BYTES;
    for (ColumnBuilder column : columns) {
      size += column.size();
    }
    return size;
  }

  /** Returns the batch and starts an empty one. Every column must hold as many values. */
  public Batch build() {
    int rowCount = rowCount();
    ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(size())).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(rowCount).putInt(columns.length);
    for (ColumnBuilder column : columns) {
      if (column.count != rowCount) {
        throw new IllegalStateException(
            "columns of " + rowCount + " and " + column.count + " rows");
      }
      column.drainTo(out);
    }
    return new Batch(out.array());
  }

  /** The values of one column. */
  public static final class ColumnBuilder {
    private final Encoding encoding;
    private byte[] nulls = new byte[1];
    // A value's bits, or where its bytes end.
    private long[] values = new long[8];
    private byte[] data = new byte[0];
    private int dataLength;
    private int count;

    private ColumnBuilder(Encoding encoding) {
      this.encoding = encoding;
    }

    public void addNull() {
      int row = count;
      addLong(dataLength);
      nulls[row >>> 3] |= (byte) (1 << (row & 7));
    }

    public void addLong(long value) {
      if (count == values.length) {
        values = Arrays.copyOf(values, count * 2);
        nulls = Arrays.copyOf(nulls, count * 2 / 8);
      }
      values[count++] = value;
    }

    public void addDouble(double value) {
      addLong(Double.doubleToRawLongBits(value));
    }

    public void addBytes(byte[] source, int start, int length) {
      int end = Math.addExact(dataLength, length);
      if (end > data.length) {
        data = Arrays.copyOf(data, Math.max(end, data.length * 2));
      }
      System.arraycopy(source, start, data, dataLength, length);
      dataLength = end;
      addLong(end);
    }

    public void addString(String value) {
      byte[] bytes = value.getBytes(UTF_8);
      addBytes(bytes, 0, bytes.length);
    }

    private long size() {
      long valueBytes =
          encoding == Encoding.BYTES
              ? (count + 1L) * Integer.BYTES + dataLength
              : (long) count * Long.BYTES;
      return 1 + (count + 7) / 8 + valueBytes;
    }

    private void drainTo(ByteBuffer out) {
      out.put((byte) encoding.ordinal()).put(nulls, 0, (count + 7) / 8);
      if (encoding == Encoding.BYTES) {
        out.putInt(0);
        for (int row = 0; row < count; row++) {
          out.putInt((int) values[row]);
        }
        out.put(data, 0, dataLength);
      } else {
        out.asLongBuffer().put(values, 0, count);
        out.position(out.position() + count * Long.BYTES);
      }
      Arrays.fill(nulls, (byte) 0);
      count = 0;
      dataLength = 0;
    }
  }
}
