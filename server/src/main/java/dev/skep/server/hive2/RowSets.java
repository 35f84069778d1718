package dev.skep.server.hive2;

import dev.skep.rows.Batch;
import dev.skep.server.session.Slice;
import java.util.ArrayList;
import java.util.List;
import org.apache.hive.service.rpc.thrift.TBoolValue;
import org.apache.hive.service.rpc.thrift.TByteValue;
import org.apache.hive.service.rpc.thrift.TColumnValue;
import org.apache.hive.service.rpc.thrift.TDoubleValue;
import org.apache.hive.service.rpc.thrift.TI16Value;
import org.apache.hive.service.rpc.thrift.TI32Value;
import org.apache.hive.service.rpc.thrift.TI64Value;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TRow;
import org.apache.hive.service.rpc.thrift.TRowSet;
import org.apache.hive.service.rpc.thrift.TStringValue;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/** Makes the kind of row set that a protocol version expects: rows up to V5, then columns. */
final class RowSets {
  private RowSets() {}

  static TRowSet of(
      TProtocolVersion version, long offset, List<ColumnKind> kinds, List<Slice> slices) {
    if (version.compareTo(TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V6) >= 0) {
      return new ColumnRowSet(offset, kinds, slices);
    }
    List<TRow> rows = new ArrayList<>();
    for (Slice slice : slices) {
      for (int row = slice.start(); row < slice.end(); row++) {
        List<TColumnValue> values = new ArrayList<>();
        for (int column = 0; column < kinds.size(); column++) {
          values.add(value(kinds.get(column), slice.batch(), column, row));
        }
        rows.add(new TRow(values));
      }
    }
    return new TRowSet(offset, rows);
  }

  private static TColumnValue value(ColumnKind kind, Batch batch, int column, int row) {
    @Nullable Object value = batch.isNull(column, row) ? null : boxed(kind, batch, column, row);
    return switch (kind) {
      case BOOLEAN -> TColumnValue.boolVal(holding(new TBoolValue(), value));
      case TINYINT -> TColumnValue.byteVal(holding(new TByteValue(), value));
      case SMALLINT -> TColumnValue.i16Val(holding(new TI16Value(), value));
      case INT -> TColumnValue.i32Val(holding(new TI32Value(), value));
      case BIGINT -> TColumnValue.i64Val(holding(new TI64Value(), value));
      case FLOAT, DOUBLE -> TColumnValue.doubleVal(holding(new TDoubleValue(), value));
      case TEXT, BINARY -> TColumnValue.stringVal(holding(new TStringValue(), value));
    };
  }

  private static Object boxed(ColumnKind kind, Batch batch, int column, int row) {
    return switch (kind) {
      case BOOLEAN -> batch.getLong(column, row) != 0;
      case TINYINT -> (byte) batch.getLong(column, row);
      case SMALLINT -> (short) batch.getLong(column, row);
      case INT -> (int) batch.getLong(column, row);
      case BIGINT -> batch.getLong(column, row);
      case FLOAT, DOUBLE -> kind.getDouble(batch, column, row);
      case TEXT, BINARY -> batch.getString(column, row);
    };
  }

  /** Each of these structs has one field, which is left unset for NULL. */
  private static <T extends TBase<T, F>, F extends TFieldIdEnum> T holding(
      T struct, @Nullable Object value) {
    struct.setFieldValue(struct.fieldForId(1), value);
    return struct;
  }
}
