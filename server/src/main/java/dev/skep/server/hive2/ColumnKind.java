package dev.skep.server.hive2;

import dev.skep.model.Type;
import dev.skep.rows.Batch;
import org.apache.hive.service.rpc.thrift.TColumn;
import org.apache.thrift.protocol.TType;

/** How a column's values travel in a Thrift row set. */
enum ColumnKind {
  BOOLEAN(TColumn._Fields.BOOL_VAL, TType.BOOL, 1),
  TINYINT(TColumn._Fields.BYTE_VAL, TType.BYTE, 1),
  SMALLINT(TColumn._Fields.I16_VAL, TType.I16, 2),
  INT(TColumn._Fields.I32_VAL, TType.I32, 4),
  BIGINT(TColumn._Fields.I64_VAL, TType.I64, 8),
  FLOAT(TColumn._Fields.DOUBLE_VAL, TType.DOUBLE, 8),
  DOUBLE(TColumn._Fields.DOUBLE_VAL, TType.DOUBLE, 8),
  TEXT(TColumn._Fields.STRING_VAL, TType.STRING, 4),
  BINARY(TColumn._Fields.BINARY_VAL, TType.STRING, 4);

  /** The member of the {@link TColumn} union. */
  final short fieldId;

  final byte valueType;

  /** The bytes of a value, or of the length that precedes it. */
  final int width;

  ColumnKind(TColumn._Fields field, byte valueType, int width) {
    this.fieldId = field.getThriftFieldId();
    this.valueType = valueType;
    this.width = width;
  }

  static ColumnKind of(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, BINARY ->
          valueOf(type.kind().name());
      default -> TEXT;
    };
  }

  /** A float travels as the double with the same shortest digits, so that 0.1 stays 0.1. */
  double getDouble(Batch batch, int column, int row) {
    double value = batch.getDouble(column, row);
    return this == FLOAT ? Double.parseDouble(Float.toString((float) value)) : value;
  }
}
