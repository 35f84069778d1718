package dev.skep.engine.duckdb;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BooleanObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.TimestampLocalTZObjectInspector;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Takes Hive's objects apart, through their inspectors, for a {@link VectorWriter}. */
final class ObjectWriter {
  private static final int LONG_DIGITS = 18;

  private final VectorWriter vector;
  private final HiveDecimalWritable decimal = new HiveDecimalWritable();

  ObjectWriter(VectorWriter vector) {
    this.vector = vector;
  }

  void write(int row, Object value, ObjectInspector inspector) {
    if (vector.category != PrimitiveCategory.UNKNOWN) {
      writePrimitive(row, value, (PrimitiveObjectInspector) inspector);
    } else if (inspector instanceof UnionObjectInspector union) {
      // Thrift's is a struct's inspector too.
      writeUnion(row, value, union);
    } else if (inspector instanceof ListObjectInspector list) {
      writeList(row, value, list);
    } else if (inspector instanceof MapObjectInspector map) {
      writeMap(row, map.getMap(value), map);
    } else {
      writeStruct(row, value, (StructObjectInspector) inspector);
    }
  }

  private void writePrimitive(int row, Object value, PrimitiveObjectInspector inspector) {
    switch (vector.category) {
      case VOID, UNKNOWN -> vector.setNull(row);
      case BOOLEAN -> vector.setBoolean(row, ((BooleanObjectInspector) inspector).get(value));
      case BYTE, SHORT, INT, LONG ->
          vector.setLong(row, PrimitiveObjectInspectorUtils.getLong(value, inspector));
      case FLOAT, DOUBLE ->
          vector.setDouble(row, PrimitiveObjectInspectorUtils.getDouble(value, inspector));
      case STRING, VARCHAR, CHAR -> writeString(row, value, inspector);
      case BINARY -> {
        BytesWritable bytes = ((BinaryObjectInspector) inspector).getPrimitiveWritableObject(value);
        vector.setBytes(row, bytes.getBytes(), 0, bytes.getLength());
      }
      case DECIMAL ->
          writeDecimal(
              row,
              value instanceof HiveDecimalWritable writable
                  ? writable
                  : ((HiveDecimalObjectInspector) inspector).getPrimitiveWritableObject(value));
      case DATE -> writeDate(row, value, inspector);
      case TIMESTAMP -> {
        Timestamp time = PrimitiveObjectInspectorUtils.getTimestamp(value, inspector);
        if (time == null) {
          vector.setNull(row);
        } else {
          vector.setTimestamp(row, time.toEpochSecond(), time.getNanos());
        }
      }
      case TIMESTAMPLOCALTZ -> {
        TimestampTZ time =
            ((TimestampLocalTZObjectInspector) inspector).getPrimitiveJavaObject(value);
        vector.setTimestamp(row, time.getEpochSecond(), time.getNanos());
      }
      case INTERVAL_YEAR_MONTH ->
          vector.setLong(
              row,
              PrimitiveObjectInspectorUtils.getHiveIntervalYearMonth(value, inspector)
                  .getTotalMonths());
      case INTERVAL_DAY_TIME -> {
        HiveIntervalDayTime span =
            PrimitiveObjectInspectorUtils.getHiveIntervalDayTime(value, inspector);
        vector.setTimestamp(row, span.getTotalSeconds(), span.getNanos());
      }
    }
  }

  private void writeString(int row, Object value, PrimitiveObjectInspector inspector) {
    if (value instanceof String string) {
      vector.setString(row, string);
    } else if (inspector instanceof StringObjectInspector strings) {
      Text text = strings.getPrimitiveWritableObject(value);
      vector.setBytes(row, text.getBytes(), 0, text.getLength());
    } else {
      vector.setString(row, PrimitiveObjectInspectorUtils.getString(value, inspector));
    }
  }

  private void writeDate(int row, Object value, PrimitiveObjectInspector inspector) {
    if (value instanceof DateWritableV2 writable) {
      vector.setLong(row, writable.getDays());
      return;
    }
    Date date = PrimitiveObjectInspectorUtils.getDate(value, inspector);
    if (date == null) {
      vector.setNull(row);
    } else {
      vector.setLong(row, date.toEpochDay());
    }
  }

  /** As in Hive, a value is rounded to the type's scale, and is NULL if it is then too long. */
  private void writeDecimal(int row, @Nullable HiveDecimalWritable value) {
    int precision = vector.layout.precision();
    int scale = vector.layout.scale();
    if (value == null || !value.isSet()) {
      vector.setNull(row);
      return;
    }
    decimal.set(value);
    decimal.mutateEnforcePrecisionScale(precision, scale);
    if (!decimal.isSet()) {
      vector.setNull(row);
    } else if (Math.min(precision, decimal.precision() - decimal.scale() + scale) <= LONG_DIGITS) {
      vector.setLong(row, decimal.serialize64(scale));
    } else {
      // Not by bigIntegerBytesScaled, which can turn a zero that had an exponent into a one.
      vector.setBigInteger(
          row, decimal.getHiveDecimal().bigDecimalValue().setScale(scale).unscaledValue());
    }
  }

  private void writeStruct(int row, Object value, StructObjectInspector struct) {
    List<? extends StructField> fields = struct.getAllStructFieldRefs();
    for (int i = 0; i < vector.layout.children().size(); i++) {
      StructField field = fields.get(i);
      vector
          .child(i)
          .write(row, struct.getStructFieldData(value, field), field.getFieldObjectInspector());
    }
  }

  private void writeList(int row, Object value, ListObjectInspector list) {
    List<?> elements = list.getList(value);
    if (elements == null) {
      vector.setNull(row);
      return;
    }
    int position = vector.setLength(row, elements.size());
    for (Object element : elements) {
      vector.child(0).write(position++, element, list.getListElementObjectInspector());
    }
  }

  private void writeMap(int row, @Nullable Map<?, ?> entries, MapObjectInspector map) {
    if (entries == null) {
      vector.setNull(row);
      return;
    }
    int position = vector.setLength(row, entries.size());
    VectorWriter pairs = vector.child(0);
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      pairs.child(0).write(position, entry.getKey(), map.getMapKeyObjectInspector());
      pairs.child(1).write(position++, entry.getValue(), map.getMapValueObjectInspector());
    }
  }

  private void writeUnion(int row, Object value, UnionObjectInspector union) {
    int tag = union.getTag(value);
    vector.child(0).setLong(row, tag);
    List<ObjectInspector> alternatives = union.getObjectInspectors();
    for (int i = 0; i < alternatives.size(); i++) {
      vector.child(i + 1).write(row, i == tag ? union.getField(value) : null, alternatives.get(i));
    }
  }
}
