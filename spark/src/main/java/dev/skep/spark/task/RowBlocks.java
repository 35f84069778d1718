package dev.skep.spark.task;

import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Types;
import dev.skep.spark.wire.ValueBytes;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.ql.io.NonSyncDataInputBuffer;
import org.apache.hadoop.hive.ql.io.NonSyncDataOutputBuffer;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/** The form of rows in a shuffle's blocks: a zero byte for each row, and then its values. */
final class RowBlocks {
  private enum Form {
    WHOLE,
    DOUBLE,
    TEXT,
    OBJECT
  }

  private final Form[] forms;
  private final ObjectInspector[] inspectors;

  RowBlocks(List<Column> columns) {
    forms = columns.stream().map(column -> form(column.type())).toArray(Form[]::new);
    inspectors =
        columns.stream()
            .map(
                column ->
                    TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(column.type()))
            .toArray(ObjectInspector[]::new);
  }

  private static Form form(TypeInfo type) {
    return switch (Types.category(type)) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, DATE -> Form.WHOLE;
      case FLOAT, DOUBLE -> Form.DOUBLE;
      case STRING -> Form.TEXT;
      default -> Form.OBJECT;
    };
  }

  void write(VectorReader[] columns, int row, NonSyncDataOutputBuffer out) throws IOException {
    out.write(0);
    for (int i = 0; i < forms.length; i++) {
      VectorReader column = columns[i];
      if (forms[i] == Form.OBJECT || column.isNull(row)) {
        ValueBytes.write(out, column.read(row), inspectors[i]);
        continue;
      }
      out.writeBoolean(true);
      if (forms[i] == Form.WHOLE) {
        WritableUtils.writeVLong(out, column.getLong(row));
      } else if (forms[i] == Form.DOUBLE) {
        out.writeDouble(column.getDouble(row));
      } else {
        ((Text) Objects.requireNonNull(column.read(row))).write(out);
      }
    }
  }

  /** Reads the row at which the input stands, from the block that it was reset to. */
  void read(NonSyncDataInputBuffer in, byte[] block, VectorWriter[] columns, int row)
      throws IOException {
    in.readByte();
    for (int i = 0; i < forms.length; i++) {
      VectorWriter column = columns[i];
      if (forms[i] == Form.OBJECT) {
        column.write(row, ValueBytes.read(in, inspectors[i]), inspectors[i]);
      } else if (!in.readBoolean()) {
        column.setNull(row);
      } else if (forms[i] == Form.WHOLE) {
        column.setLong(row, WritableUtils.readVLong(in));
      } else if (forms[i] == Form.DOUBLE) {
        column.setDouble(row, in.readDouble());
      } else {
        int length = WritableUtils.readVInt(in);
        column.setBytes(row, block, in.getPosition(), length);
        in.skipBytes(length);
      }
    }
  }
}
