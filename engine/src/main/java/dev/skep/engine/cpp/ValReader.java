package dev.skep.engine.cpp;

import dev.skep.engine.context.ForeignFailure;
import dev.skep.engine.value.Memory;
import java.time.LocalDate;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Reads structs of one type into a standard writable, which it reuses. */
final class ValReader {
  static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  static final long SECONDS_PER_DAY = 86_400;
  static final long NANOS_PER_SECOND = 1_000_000_000;

  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private final TypeInfo type;
  private final Val val;
  private final Object holder;
  private byte[] bytes = new byte[0];

  ValReader(TypeInfo type) throws ReflectiveOperationException {
    this.type = type;
    this.val = Val.of(type);
    this.holder =
        ((PrimitiveTypeInfo) type).getPrimitiveWritableClass().getConstructor().newInstance();
  }

  /** Throws for a date or decimal outside its type's range. */
  @Nullable Object read(long address) {
    if (Memory.getByte(address) != 0) {
      return null;
    }
    switch (val) {
      case BOOLEAN -> ((BooleanWritable) holder).set(Memory.getByte(address + 1) != 0);
      case TINYINT -> ((ByteWritable) holder).set(Memory.getByte(address + 1));
      case SMALLINT -> ((ShortWritable) holder).set(Memory.getShort(address + 2));
      case INT -> ((IntWritable) holder).set(Memory.getInt(address + 4));
      case BIGINT -> ((LongWritable) holder).set(Memory.getLong(address + 8));
      case FLOAT -> ((FloatWritable) holder).set(Float.intBitsToFloat(Memory.getInt(address + 4)));
      case DOUBLE ->
          ((DoubleWritable) holder).set(Double.longBitsToDouble(Memory.getLong(address + 8)));
      case STRING, BUFFER -> readBytes(address);
      case DATE -> ((DateWritableV2) holder).set((int) checkDay(Memory.getInt(address + 4)));
      case TIMESTAMP -> readTimestamp(Memory.getInt(address + 4), Memory.getLong(address + 8));
      case DECIMAL -> readDecimal(address + 16, (DecimalTypeInfo) type);
    }
    return holder;
  }

  /** The struct, and after it any bytes that it points to. */
  byte[] snapshot(long address) {
    int size = (int) val.layout().byteSize();
    int length = val.pointsToBytes() && Memory.getByte(address) == 0 ? fetch(address) : 0;
    byte[] snapshot = new byte[size + length];
    Memory.getBytes(address, snapshot, size);
    System.arraycopy(bytes, 0, snapshot, size, length);
    return snapshot;
  }

  private void readBytes(long address) {
    int length = fetch(address);
    if (holder instanceof Text text) {
      text.set(bytes, 0, length);
    } else {
      ((BytesWritable) holder).set(bytes, 0, length);
    }
  }

  private int fetch(long address) {
    int length = Memory.getInt(address + Val.LENGTH);
    long pointer = Memory.getLong(address + Val.POINTER);
    if (length < 0 || (length > 0 && pointer == 0)) {
      throw new ForeignFailure(
          "it returned a StringVal of length " + length + " without its bytes");
    }
    if (length > bytes.length) {
      bytes = new byte[Math.max(length, 2 * bytes.length)];
    }
    Memory.getBytes(pointer, bytes, length);
    return length;
  }

  private void readTimestamp(int julianDay, long nanos) {
    long seconds =
        (julianDay - JULIAN_DAY_OF_EPOCH) * SECONDS_PER_DAY
            + Math.floorDiv(nanos, NANOS_PER_SECOND);
    checkDay(Math.floorDiv(seconds, SECONDS_PER_DAY));
    int fraction = (int) Math.floorMod(nanos, NANOS_PER_SECOND);
    ((TimestampWritableV2) holder).set(Timestamp.ofEpochSecond(seconds, fraction));
  }

  /** Only the field that the precision calls for need have been written. */
  private void readDecimal(long digits, DecimalTypeInfo decimal) {
    HiveDecimalWritable result = (HiveDecimalWritable) holder;
    if (decimal.precision() <= 18) {
      long value = decimal.precision() <= 9 ? Memory.getInt(digits) : Memory.getLong(digits);
      result.setFromLongAndScale(value, decimal.scale());
    } else {
      byte[] bigEndian = new byte[16];
      for (int i = 0; i < bigEndian.length; i++) {
        bigEndian[15 - i] = Memory.getByte(digits + i);
      }
      result.setFromBigIntegerBytesAndScale(bigEndian, decimal.scale());
    }
    result.mutateEnforcePrecisionScale(decimal.precision(), decimal.scale());
    if (!result.isSet()) {
      throw new ForeignFailure("its result does not fit its type, " + type);
    }
  }

  private static long checkDay(long day) {
    if (day < FIRST_DAY || day > LAST_DAY) {
      throw new ForeignFailure("its result is outside the years 0 to 9999");
    }
    return day;
  }
}
