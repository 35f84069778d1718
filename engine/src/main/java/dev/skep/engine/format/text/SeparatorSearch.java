package dev.skep.engine.format.text;

import dev.skep.engine.format.TableFormat;
import dev.skep.engine.value.ByteSearch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.lazy.LazyUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveCharObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveVarcharObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.jspecify.annotations.Nullable;

/** Finds the separators that a value's own text would put, unescaped, into delimited text. */
public final class SeparatorSearch {
  private static final int NONE = -1;

  private final LazySerDeParameters parameters;
  private final byte[] separators;
  private final ByteStream.Output text = new ByteStream.Output();

  /** The levels whose separators may be part of a number, a date or Base64, as bits. */
  private final long ordinaryLevels;

  public SeparatorSearch(TableFormat format, Configuration conf) {
    parameters = new Fields(format, conf).parameters();
    separators = parameters.getSeparators();
    long ordinary = 0;
    for (int level = 0; level < 3; level++) {
      if (Character.isLetterOrDigit(separators[level])
          || " +-./:".indexOf(separators[level]) >= 0) {
        ordinary |= 1L << level;
      }
    }
    ordinaryLevels = ordinary;
  }

  public boolean isEscaped() {
    return parameters.isEscaped();
  }

  /** A separator that would cut a column's value in two, or -1. */
  public int find(int column, @Nullable Object value, ObjectInspector inspector)
      throws IOException {
    boolean takesRest =
        parameters.isLastColumnTakesRest() && column == parameters.getColumnTypes().size() - 1;
    return find(value, inspector, 1, takesRest ? 0 : 1);
  }

  /** The separators of the levels that are set in {@code around} end this value. */
  private int find(@Nullable Object value, ObjectInspector inspector, int level, long around)
      throws IOException {
    if (value == null) {
      return NONE;
    }
    long within = around | 1L << level;
    int found = NONE;
    switch (inspector) {
      case ListObjectInspector list -> {
        for (Object element : list.getList(value)) {
          found =
              Math.max(
                  found, find(element, list.getListElementObjectInspector(), level + 1, within));
        }
      }
      case MapObjectInspector map -> {
        // Only the first separator after a key counts, so the entry's value may hold more.
        long aroundKey = within | 2L << level;
        for (Map.Entry<?, ?> entry : map.getMap(value).entrySet()) {
          found =
              Math.max(
                  found,
                  find(entry.getKey(), map.getMapKeyObjectInspector(), level + 2, aroundKey));
          found =
              Math.max(
                  found,
                  find(entry.getValue(), map.getMapValueObjectInspector(), level + 2, within));
        }
      }
      case StructObjectInspector struct -> {
        for (StructField field : struct.getAllStructFieldRefs()) {
          Object data = struct.getStructFieldData(value, field);
          found = Math.max(found, find(data, field.getFieldObjectInspector(), level + 1, within));
        }
      }
      case UnionObjectInspector union -> {
        List<ObjectInspector> choices = union.getObjectInspectors();
        found = find(union.getField(value), choices.get(union.getTag(value)), level + 1, around);
      }
      default -> found = findInPrimitive(value, (PrimitiveObjectInspector) inspector, around);
    }
    return found;
  }

  private int findInPrimitive(Object value, PrimitiveObjectInspector inspector, long around)
      throws IOException {
    boolean isString =
        inspector instanceof StringObjectInspector
            || inspector instanceof HiveVarcharObjectInspector
            || inspector instanceof HiveCharObjectInspector;
    long levels = isString ? (isEscaped() ? 0 : around) : around & ordinaryLevels;
    if (levels == 0) {
      return NONE;
    }
    text.reset();
    LazyUtils.writePrimitiveUTF8(
        text, value, inspector, false, (byte) 0, parameters.getNeedsEscape());
    for (; levels != 0; levels &= levels - 1) {
      byte separator = separators[Long.numberOfTrailingZeros(levels)];
      int end = text.getLength();
      if (ByteSearch.indexOfEither(text.getData(), 0, end, separator, separator) < end) {
        return separator & 0xFF;
      }
    }
    return NONE;
  }
}
