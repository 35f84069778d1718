package dev.skep.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Memory;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.math.BigInteger;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Writes the values of one vector at a time. Each row is set once. */
public final class VectorWriter {
  private static final int MAX_ELEMENTS = 1 << 27;

  final PrimitiveCategory category;
  final DuckTypes.Layout layout;
  private final int width;
  private final int maxCharacters;
  private final VectorWriter[] children;
  private final ValueWriter values;
  private final StringHeap strings = new StringHeap();
  private long vector;
  private long data;
  private long validity;
  private int elementCount;
  private int elementCapacity;

  VectorWriter(TypeInfo type) {
    category = Types.category(type);
    layout = DuckTypes.layout(type);
    width = layout.width();
    maxCharacters = type instanceof BaseCharTypeInfo text ? text.getLength() : Integer.MAX_VALUE;
    children =
        DuckTypes.children(type).stream().map(VectorWriter::new).toArray(VectorWriter[]::new);
    values = ValueWriter.of(this);
  }

  void bind(long target) {
    vector = target;
    if (layout.id() == DuckTypes.Id.LIST) {
      elementCount = (int) Api.LIST_VECTOR_GET_SIZE.call(vector);
      elementCapacity = elementCount;
    }
    data = width == 0 ? 0 : Api.VECTOR_GET_DATA.call(vector);
    validity = 0;
    strings.reset();
    for (int i = 0; i < children.length; i++) {
      children[i].bind(LogicalTypes.childVector(layout, vector, i));
    }
  }

  /** Tells DuckDB how many elements the lists have. */
  void flush() {
    if (layout.id() == DuckTypes.Id.LIST) {
      Api.LIST_VECTOR_SET_SIZE.call(vector, elementCount);
    }
    for (VectorWriter child : children) {
      child.flush();
    }
  }

  public void setNull(int row) {
    if (validity == 0) {
      Api.VECTOR_ENSURE_VALIDITY_WRITABLE.call(vector);
      validity = Api.VECTOR_GET_VALIDITY.call(vector);
    }
    long flags = validity + (row >>> 3);
    Memory.putByte(flags, (byte) (Memory.getByte(flags) & ~(1 << (row & 7))));
    if (width == 16) {
      setHalves(row, 0, 0);
    } else if (width == 0) {
      // DuckDB reads a field without looking at its struct.
      for (VectorWriter field : children) {
        field.setNull(row);
      }
    }
  }

  public void setBoolean(int row, boolean value) {
    Memory.putByte(data + row, (byte) (value ? 1 : 0));
  }

  /** Any integer type, a date's days, or a decimal's unscaled value. */
  public void setLong(int row, long value) {
    switch (width) {
      case 8 -> setInt64(row, value);
      case 4 -> setInt32(row, (int) value);
      case 2 -> Memory.putShort(data + 2L * row, (short) value);
      case 1 -> Memory.putByte(data + row, (byte) value);
      default -> setHalves(row, value, value >> 63);
    }
  }

  /** A float or double. */
  public void setDouble(int row, double value) {
    if (width == 8) {
      setInt64(row, Double.doubleToRawLongBits(value));
    } else {
      setInt32(row, Float.floatToRawIntBits((float) value));
    }
  }

  /** A string or binary. Bad UTF-8 in a string is mended; char and varchar are cut to length. */
  public void setBytes(int row, byte[] bytes, int start, int length) {
    if (category == PrimitiveCategory.BINARY || StringHeap.isUtf8(bytes, start, length)) {
      setValidBytes(row, bytes, start, length);
    } else {
      setString(row, new String(bytes, start, length, UTF_8));
    }
  }

  public void setString(int row, String value) {
    byte[] bytes = value.getBytes(UTF_8);
    setValidBytes(row, bytes, 0, bytes.length);
  }

  /** A timestamp of either kind, or an interval of days and time. */
  public void setTimestamp(int row, long seconds, int nanos) {
    long low = seconds * DuckTypes.NANOS_PER_SECOND;
    long high = Math.multiplyHigh(seconds, DuckTypes.NANOS_PER_SECOND) + (nanos >> 31);
    long sum = low + nanos;
    setHalves(row, sum, Long.compareUnsigned(sum, low) < 0 ? high + 1 : high);
  }

  /**
   * Makes the row a list or map of this length, and gives the row of {@code child(0)} at which its
   * elements begin.
   */
  public int setLength(int row, int length) {
    int start = reserve(length);
    setElements(row, start, length);
    return start;
  }

  /** A struct's field, a list's elements, or a map's entries (a struct of key and value). */
  public VectorWriter child(int index) {
    return children[index];
  }

  /** Writes a value of this vector's type from any inspector. */
  public void write(int row, @Nullable Object value, ObjectInspector inspector) {
    if (value == null) {
      setNull(row);
    } else {
      values.write(row, value, inspector);
    }
  }

  /** Makes this vector show a column of the chunk, instead of writing any row. */
  public void reference(Chunk chunk, int column) {
    Api.VECTOR_REFERENCE_VECTOR.call(vector, chunk.vector(column));
    bind(vector);
  }

  /** Fills the vector with the source's rows that a selection vector lists. */
  void copy(long source, long selection, int count) {
    Api.VECTOR_COPY_SEL.call(source, vector, selection, count, 0, 0);
    bind(vector);
  }

  /** What {@link #write} does with a value that is not NULL. */
  ValueWriter values() {
    return values;
  }

  void setInt32(int row, int value) {
    Memory.putInt(data + 4L * row, value);
  }

  void setInt64(int row, long value) {
    Memory.putLong(data + 8L * row, value);
  }

  void setBigInteger(int row, BigInteger value) {
    setHalves(row, value.longValue(), value.shiftRight(Long.SIZE).longValue());
  }

  /** Adds room for elements of a list, and gives the first of them. */
  public int reserve(int count) {
    int start = elementCount;
    if (count > MAX_ELEMENTS - start) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "The arrays or maps of one batch of rows hold more than " + MAX_ELEMENTS + " elements");
    }
    if (start + count > elementCapacity) {
      // Growing keeps only the elements that DuckDB knows of, and moves them.
      flush();
      int capacity = Math.max(Math.max(start + count, 2 * elementCapacity), Api.CHUNK_ROWS);
      Api.LIST_VECTOR_RESERVE.call(vector, capacity);
      children[0].bind(LogicalTypes.childVector(layout, vector, 0));
      elementCapacity = capacity;
    }
    elementCount += count;
    return start;
  }

  /** Makes the row a list or map of elements that were reserved one after the other. */
  public void setElements(int row, int start, int length) {
    setHalves(row, start, length);
  }

  private void setHalves(int row, long low, long high) {
    Memory.putLong(data + 16L * row, low);
    Memory.putLong(data + 16L * row + 8, high);
  }

  private void setValidBytes(int row, byte[] bytes, int start, int fullLength) {
    int length = fullLength > maxCharacters ? cut(bytes, start, fullLength) : fullLength;
    while (category == PrimitiveCategory.CHAR && length > 0 && bytes[start + length - 1] == ' ') {
      length--;
    }
    strings.store(vector, row, data + 16L * row, bytes, start, length);
  }

  /** The bytes that the first {@code maxCharacters} characters take. */
  private int cut(byte[] bytes, int start, int length) {
    int characters = 0;
    for (int i = 0; i < length; i++) {
      if ((bytes[start + i] & 0xC0) != 0x80 && characters++ == maxCharacters) {
        return i;
      }
    }
    return length;
  }
}
