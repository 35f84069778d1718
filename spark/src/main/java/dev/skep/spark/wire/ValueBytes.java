package dev.skep.spark.wire;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TimestampLocalTZTypeInfo;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Hive's standard writable objects as bytes. LazyBinary would lose a map's NULL key. */
public final class ValueBytes {
  private ValueBytes() {}

  public static void write(DataOutput out, @Nullable Object value, ObjectInspector inspector)
      throws IOException {
    out.writeBoolean(value != null);
    if (value == null) {
      return;
    }
    switch (inspector) {
      case ListObjectInspector list -> {
        WritableUtils.writeVInt(out, list.getListLength(value));
        for (Object element : list.getList(value)) {
          write(out, element, list.getListElementObjectInspector());
        }
      }
      case MapObjectInspector map -> {
        WritableUtils.writeVInt(out, map.getMapSize(value));
        for (Map.Entry<?, ?> entry : map.getMap(value).entrySet()) {
          write(out, entry.getKey(), map.getMapKeyObjectInspector());
          write(out, entry.getValue(), map.getMapValueObjectInspector());
        }
      }
      case StructObjectInspector struct -> {
        for (StructField field : struct.getAllStructFieldRefs()) {
          write(out, struct.getStructFieldData(value, field), field.getFieldObjectInspector());
        }
      }
      case UnionObjectInspector union -> {
        out.writeByte(union.getTag(value));
        write(out, union.getField(value), union.getObjectInspectors().get(union.getTag(value)));
      }
      default -> writePrimitive(out, value);
    }
  }

  public static @Nullable Object read(DataInput in, ObjectInspector inspector) throws IOException {
    if (!in.readBoolean()) {
      return null;
    }
    return switch (inspector) {
      case ListObjectInspector list -> {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int left = WritableUtils.readVInt(in); left > 0; left--) {
          elements.add(read(in, list.getListElementObjectInspector()));
        }
        yield elements;
      }
      case MapObjectInspector map -> {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int left = WritableUtils.readVInt(in); left > 0; left--) {
          entries.put(
              read(in, map.getMapKeyObjectInspector()), read(in, map.getMapValueObjectInspector()));
        }
        yield entries;
      }
      case StructObjectInspector struct -> {
        List<@Nullable Object> fields = new ArrayList<>();
        for (StructField field : struct.getAllStructFieldRefs()) {
          fields.add(read(in, field.getFieldObjectInspector()));
        }
        yield fields;
      }
      case UnionObjectInspector union -> {
        byte tag = in.readByte();
        yield new StandardUnion(tag, read(in, union.getObjectInspectors().get(tag)));
      }
      default -> readPrimitive(in, (PrimitiveObjectInspector) inspector);
    };
  }

  private static void writePrimitive(DataOutput out, Object value) throws IOException {
    if (value instanceof TimestampLocalTZWritable time) {
      out.writeLong(time.getSeconds());
      out.writeInt(time.getNanos());
    } else {
      ((Writable) value).write(out);
    }
  }

  private static Object readPrimitive(DataInput in, PrimitiveObjectInspector inspector)
      throws IOException {
    if (inspector.getTypeInfo() instanceof TimestampLocalTZTypeInfo zoned) {
      return new TimestampLocalTZWritable(
          new TimestampTZ(in.readLong(), in.readInt(), zoned.timeZone()));
    }
    Writable value =
        (Writable) ReflectionUtils.newInstance(inspector.getPrimitiveWritableClass(), null);
    value.readFields(in);
    return value;
  }
}
