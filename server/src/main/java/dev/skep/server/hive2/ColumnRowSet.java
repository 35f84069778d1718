package dev.skep.server.hive2;

import dev.skep.rows.Batch;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hive.service.rpc.thrift.TRowSet;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/**
 * A column-based row set that writes Thrift's binary protocol straight from batches. The generated
 * classes would need an object for every value.
 */
@SuppressWarnings("serial") // Only ever written by Thrift.
final class ColumnRowSet extends TRowSet {
  private static final TField START_ROW_OFFSET = new TField("startRowOffset", TType.I64, (short) 1);
  private static final TField ROWS = new TField("rows", TType.LIST, (short) 2);
  private static final TField COLUMNS = new TField("columns", TType.LIST, (short) 3);
  private static final TField VALUES = new TField("values", TType.LIST, (short) 1);
  private static final TField NULLS = new TField("nulls", TType.STRING, (short) 2);

  private final List<ColumnKind> kinds;
  private final List<Slice> slices;
  private final int rowCount;

  ColumnRowSet(long offset, List<ColumnKind> kinds, List<Slice> slices) {
    super(offset, List.of());
    this.kinds = kinds;
    this.slices = slices;
    this.rowCount = slices.stream().mapToInt(Slice::rowCount).sum();
  }

  @Override
  public void write(TProtocol out) throws TException {
    out.writeFieldBegin(START_ROW_OFFSET);
    out.writeI64(getStartRowOffset());
    out.writeFieldBegin(ROWS);
    out.writeListBegin(new TList(TType.STRUCT, 0));
    out.writeFieldBegin(COLUMNS);
    out.writeListBegin(new TList(TType.STRUCT, kinds.size()));
    for (int column = 0; column < kinds.size(); column++) {
      writeColumn(out, column);
    }
    out.writeFieldStop();
  }

  private void writeColumn(TProtocol out, int column) throws TException {
    ColumnKind kind = kinds.get(column);
    out.writeFieldBegin(new TField("", TType.STRUCT, kind.fieldId));
    out.writeFieldBegin(VALUES);
    out.writeListBegin(new TList(kind.valueType, rowCount));
    for (Slice slice : slices) {
      out.getTransport().write(values(slice, column, kind));
    }
    out.writeFieldBegin(NULLS);
    out.writeBinary(ByteBuffer.wrap(nulls(column)));
    out.writeFieldStop();
    out.writeFieldStop();
  }

  private static byte[] values(Slice slice, int column, ColumnKind kind) {
    Batch batch = slice.batch();
    int size = slice.rowCount() * kind.width;
    if (kind.valueType == TType.STRING) {
      size += batch.start(column, slice.end()) - batch.start(column, slice.start());
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    for (int row = slice.start(); row < slice.end(); row++) {
      switch (kind) {
        case BOOLEAN, TINYINT -> out.put((byte) batch.getLong(column, row));
        case SMALLINT -> out.putShort((short) batch.getLong(column, row));
        case INT -> out.putInt((int) batch.getLong(column, row));
        case BIGINT -> out.putLong(batch.getLong(column, row));
        case FLOAT, DOUBLE -> out.putDouble(kind.getDouble(batch, column, row));
        case TEXT, BINARY -> {
          int length = batch.length(column, row);
          out.putInt(length).put(batch.bytes(), batch.start(column, row), length);
        }
      }
    }
    return out.array();
  }

  private byte[] nulls(int column) {
    byte[] bits = new byte[(rowCount + 7) / 8];
    int position = 0;
    for (Slice slice : slices) {
      for (int row = slice.start(); row < slice.end(); row++, position++) {
        if (slice.batch().isNull(column, row)) {
          bits[position >>> 3] |= (byte) (1 << (position & 7));
        }
      }
    }
    return bits;
  }
}
