package dev.skep.engine.duckdb;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Memory;
import dev.skep.engine.value.QuickText;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalDayTimeWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalYearMonthWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TimestampLocalTZTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Reads the values of one flat vector at a time. */
public final class VectorReader {
  private static final BigInteger BILLION = BigInteger.valueOf(DuckTypes.NANOS_PER_SECOND);

  private final TypeInfo type;
  private final PrimitiveCategory category;
  private final DuckTypes.Layout layout;
  private final int width;
  private final VectorReader[] children;
  private final @Nullable Object reused;
  private long data;
  private long validity;

  VectorReader(TypeInfo type) {
    this.type = type;
    category = Types.category(type);
    layout = DuckTypes.layout(type);
    width = layout.width();
    children =
        DuckTypes.children(type).stream().map(VectorReader::new).toArray(VectorReader[]::new);
    reused = newWritable(category);
  }

  void bind(long vector) {
    data = width == 0 ? 0 : Api.VECTOR_GET_DATA.call(vector);
    validity = Api.VECTOR_GET_VALIDITY.call(vector);
    for (int i = 0; i < children.length; i++) {
      children[i].bind(LogicalTypes.childVector(layout, vector, i));
    }
  }

  /** The inspector for what {@link #read} gives. */
  public ObjectInspector inspector() {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
  }

  public boolean isNull(int row) {
    return validity != 0 && (Memory.getByte(validity + (row >>> 3)) & (1 << (row & 7))) == 0;
  }

  /** A boolean, any integer, a date's days, or the unscaled value of up to 18 decimal digits. */
  public long getLong(int row) {
    return switch (width) {
      case 1 -> Memory.getByte(data + row);
      case 2 -> Memory.getShort(data + 2L * row);
      case 4 -> getInt32(row);
      default -> Memory.getLong(data + (long) width * row);
    };
  }

  /** A float or double. */
  public double getDouble(int row) {
    return width == 4
        ? Float.intBitsToFloat(getInt32(row))
        : Double.longBitsToDouble(getInt64(row));
  }

  /** The standard writable object, which the next call may reuse. */
  public @Nullable Object read(int row) {
    return read(row, reused);
  }

  /** The object that {@link #read} fills, if there is one. */
  @Nullable Object reused() {
    return reused;
  }

  int getInt32(int row) {
    return Memory.getInt(data + 4L * row);
  }

  long getInt64(int row) {
    return Memory.getLong(data + 8L * row);
  }

  /** Whether {@link #getLong} gives the whole value. */
  boolean fitsLong(int row) {
    return width < 16 || Memory.getLong(data + 16L * row + 8) == (getLong(row) >> 63);
  }

  /** Copies a string or binary value. */
  public Text getText(int row, Text text) {
    long entry = data + 16L * row;
    int length = Memory.getInt(entry);
    byte[] bytes = QuickText.resize(text, length);
    if (length > DuckTypes.INLINE_BYTES) {
      Memory.getBytes(Memory.getLong(entry + 8), bytes, length);
    } else {
      // As much of the whole field is copied as fits, since a fixed length is quicker.
      Memory.getBytes(entry + 4, bytes, Math.min(bytes.length, DuckTypes.INLINE_BYTES));
    }
    return text;
  }

  private @Nullable Object read(int row, @Nullable Object target) {
    if (isNull(row)) {
      return null;
    }
    // The commonest types come first, in a method small enough to be inlined.
    if (target instanceof LongWritable number) {
      number.set(getInt64(row));
    } else if (target instanceof IntWritable number) {
      number.set(getInt32(row));
    } else if (target instanceof DoubleWritable number) {
      number.set(getDouble(row));
    } else if (target instanceof Text text) {
      getText(row, text);
    } else {
      return target == null ? create(row) : fill(row, target);
    }
    return target;
  }

  private Object fill(int row, Object target) {
    if (target instanceof HiveDecimalWritable decimal) {
      if (fitsLong(row)) {
        decimal.setFromLongAndScale(getLong(row), layout.scale());
      } else {
        decimal.set(HiveDecimal.create(getBigInteger(row), layout.scale()));
      }
    } else if (target instanceof DateWritableV2 date) {
      date.set((int) getLong(row));
    } else if (target instanceof BooleanWritable flag) {
      flag.set(getLong(row) != 0);
    } else if (target instanceof TimestampWritableV2 timestamp) {
      Instant time = getInstant(row);
      timestamp.set(Timestamp.ofEpochSecond(time.getEpochSecond(), time.getNano()));
    } else if (target instanceof FloatWritable number) {
      number.set((float) getDouble(row));
    } else if (target instanceof ShortWritable number) {
      number.set((short) getLong(row));
    } else if (target instanceof ByteWritable number) {
      number.set((byte) getLong(row));
    } else if (target instanceof HiveVarcharWritable varchar) {
      getText(row, varchar.getTextValue());
    } else if (target instanceof HiveCharWritable padded) {
      getText(row, padded.getTextValue());
      padded.set(padded.getTextValue().toString(), ((CharTypeInfo) type).getLength());
    } else {
      ((HiveIntervalYearMonthWritable) target).set((int) getLong(row));
    }
    return target;
  }

  /** The values that are not reused: a function may keep them or, for binary, ignore the length. */
  private @Nullable Object create(int row) {
    if (category == PrimitiveCategory.VOID) {
      return null;
    }
    if (category == PrimitiveCategory.BINARY) {
      return new BytesWritable(getText(row, new Text()).copyBytes());
    }
    if (category == PrimitiveCategory.INTERVAL_DAY_TIME) {
      BigInteger[] parts = getBigInteger(row).divideAndRemainder(BILLION);
      return new HiveIntervalDayTimeWritable(
          new HiveIntervalDayTime(parts[0].longValue(), parts[1].intValue()));
    }
    if (type instanceof TimestampLocalTZTypeInfo zoned) {
      return new TimestampLocalTZWritable(
          new TimestampTZ(getInstant(row).atZone(zoned.timeZone())));
    }
    if (type instanceof UnionTypeInfo) {
      byte tag = (byte) children[0].getLong(row);
      return new StandardUnion(tag, children[tag + 1].copy(row));
    }
    return layout.id() == DuckTypes.Id.LIST ? collection(row) : struct(row);
  }

  private Object collection(int row) {
    int start = start(row);
    int length = length(row);
    VectorReader elements = children[0];
    if (type instanceof ListTypeInfo) {
      List<@Nullable Object> list = new ArrayList<>(length);
      for (int i = start; i < start + length; i++) {
        list.add(elements.copy(i));
      }
      return list;
    }
    Map<@Nullable Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(length);
    for (int i = start; i < start + length; i++) {
      map.put(elements.children[0].copy(i), elements.children[1].copy(i));
    }
    return map;
  }

  private Object struct(int row) {
    List<@Nullable Object> fields = new ArrayList<>(children.length);
    for (VectorReader child : children) {
      fields.add(child.copy(row));
    }
    return fields;
  }

  private @Nullable Object copy(int row) {
    return read(row, newWritable(category));
  }

  private BigInteger getBigInteger(int row) {
    long entry = data + 16L * row;
    return new BigInteger(
        ByteBuffer.allocate(16)
            .putLong(Memory.getLong(entry + 8))
            .putLong(Memory.getLong(entry))
            .array());
  }

  /** A struct's field, a list's elements, or a map's entries (a struct of key and value). */
  public VectorReader child(int index) {
    return children[index];
  }

  /** The row of {@code child(0)} at which a list or map begins. */
  public int start(int row) {
    return (int) Memory.getLong(data + 16L * row);
  }

  public int length(int row) {
    return (int) Memory.getLong(data + 16L * row + 8);
  }

  public Instant getInstant(int row) {
    if (fitsLong(row)) {
      return Instant.ofEpochSecond(0, getLong(row));
    }
    BigInteger[] parts = getBigInteger(row).divideAndRemainder(BILLION);
    return Instant.ofEpochSecond(parts[0].longValue(), parts[1].longValue());
  }

  private static @Nullable Object newWritable(PrimitiveCategory category) {
    return switch (category) {
      case BOOLEAN -> new BooleanWritable();
      case BYTE -> new ByteWritable();
      case SHORT -> new ShortWritable();
      case INT -> new IntWritable();
      case LONG -> new LongWritable();
      case FLOAT -> new FloatWritable();
      case DOUBLE -> new DoubleWritable();
      case STRING -> new QuickText();
      case VARCHAR -> new HiveVarcharWritable();
      case CHAR -> new HiveCharWritable();
      case DECIMAL -> new HiveDecimalWritable();
      case DATE -> new DateWritableV2();
      case TIMESTAMP -> new TimestampWritableV2();
      case INTERVAL_YEAR_MONTH -> new HiveIntervalYearMonthWritable();
      case VOID, BINARY, TIMESTAMPLOCALTZ, INTERVAL_DAY_TIME, UNKNOWN -> null;
    };
  }
}
