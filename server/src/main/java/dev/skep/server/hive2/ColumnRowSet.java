package dev.skep.server.hive2;

import dev.skep.rows.Batch;
import dev.skep.server.session.Slice;
import java.nio.ByteBuffer;
import java.util.BitSet;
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
    if (kind.valueType == TType.STRING) {
      return strings(slice, column);
    }
    ByteBuffer out = ByteBuffer.allocate(slice.rowCount() * kind.width);
    if (kind == ColumnKind.BIGINT || kind == ColumnKind.DOUBLE) {
      out.asLongBuffer().put(batch.longs(column).slice(slice.start(), slice.rowCount()));
      return out.array();
    }
    for (int row = slice.start(); row < slice.end(); row++) {
      switch (kind.width) {
        case Byte.BYTES -> out.put((byte) batch.getLong(column, row));
        case Short.BYTES -> out.putShort((short) batch.getLong(column, row));
        case Integer.BYTES -> out.putInt((int) batch.getLong(column, row));
        default -> out.putDouble(kind.getDouble(batch, column, row));
      }
    }
    return out.array();
  }

  private static byte[] strings(Slice slice, int column) {
    Batch batch = slice.batch();
    int start = batch.start(column, slice.start());
    int size = batch.start(column, slice.end()) - start + slice.rowCount() * Integer.BYTES;
    ByteBuffer out = ByteBuffer.allocate(size);
    byte[] bytes = batch.bytes();
    for (int row = slice.start(); row < slice.end(); row++) {
      int end = batch.start(column, row + 1);
      out.putInt(end - start).put(bytes, start, end - start);
      start = end;
    }
    return out.array();
  }

  private byte[] nulls(int column) {
    byte[] bits = new byte[(rowCount + 7) / 8];
    int offset = 0;
    for (Slice slice : slices) {
      BitSet nulls = slice.batch().nulls(column).get(slice.start(), slice.end());
      for (int row = nulls.nextSetBit(0); row >= 0; row = nulls.nextSetBit(row + 1)) {
        bits[(offset + row) >>> 3] |= (byte) (1 << ((offset + row) & 7));
      }
      offset += slice.rowCount();
    }
    return bits;
  }
}
