package dev.skep.engine.cpp;

import dev.skep.engine.value.Memory;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.jspecify.annotations.Nullable;

/** Fills one argument's struct from standard writables. */
final class ValWriter {
  private final Val val;
  private final int scale;
  private final long address;
  private final Arena arena;
  private long bytes;
  private long capacity;

  ValWriter(TypeInfo type, long address, Arena arena) {
    this.val = Val.of(type);
    this.scale = type instanceof DecimalTypeInfo decimal ? decimal.scale() : 0;
    this.address = address;
    this.arena = arena;
  }

  long address() {
    return address;
  }

  void write(@Nullable Object value) {
    if (value == null) {
      // Code that forgets to test the flag then sees zero or an empty string, not an earlier row.
      for (int i = 1; i < val.layout().byteSize(); i++) {
        Memory.putByte(address + i, (byte) 0);
      }
      Memory.putByte(address, (byte) 1);
      return;
    }
    Memory.putByte(address, (byte) 0);
    switch (val) {
      case BOOLEAN -> Memory.putByte(address + 1, (byte) (((BooleanWritable) value).get() ? 1 : 0));
      case TINYINT -> Memory.putByte(address + 1, ((ByteWritable) value).get());
      case SMALLINT -> Memory.putShort(address + 2, ((ShortWritable) value).get());
      case INT -> Memory.putInt(address + 4, ((IntWritable) value).get());
      case BIGINT -> Memory.putLong(address + 8, ((LongWritable) value).get());
      case FLOAT ->
          Memory.putInt(address + 4, Float.floatToRawIntBits(((FloatWritable) value).get()));
      case DOUBLE ->
          Memory.putLong(address + 8, Double.doubleToRawLongBits(((DoubleWritable) value).get()));
      case DATE -> Memory.putInt(address + 4, ((DateWritableV2) value).getDays());
      case TIMESTAMP -> writeTimestamp(((TimestampWritableV2) value).getTimestamp());
      case DECIMAL -> writeDecimal((HiveDecimalWritable) value);
      case STRING, BUFFER -> {
        BinaryComparable text = (BinaryComparable) value;
        pointTo(text.getBytes(), 0, text.getLength());
      }
    }
  }

  /** Takes what {@link ValReader#snapshot} gave. */
  void restore(byte[] snapshot) {
    int size = (int) val.layout().byteSize();
    Memory.putBytes(address, snapshot, 0, size);
    if (val.pointsToBytes()) {
      pointTo(snapshot, size, snapshot.length - size);
    }
  }

  private void writeTimestamp(Timestamp value) {
    long seconds = value.toEpochSecond();
    long day = Math.floorDiv(seconds, ValReader.SECONDS_PER_DAY);
    long second = Math.floorMod(seconds, ValReader.SECONDS_PER_DAY);
    Memory.putInt(address + 4, (int) (day + ValReader.JULIAN_DAY_OF_EPOCH));
    Memory.putLong(address + 8, second * ValReader.NANOS_PER_SECOND + value.getNanos());
  }

  private void writeDecimal(HiveDecimalWritable value) {
    BigInteger digits =
        value.getHiveDecimal().bigDecimalValue().movePointRight(scale).toBigInteger();
    Memory.putLong(address + 16, digits.longValue());
    Memory.putLong(address + 24, digits.shiftRight(Long.SIZE).longValue());
  }

  /** A zero follows the bytes, for code that wrongly takes them for a C string. */
  private void pointTo(byte[] source, int start, int length) {
    if (length >= capacity) {
      capacity = Math.max(length + 1L, 2 * capacity);
      bytes = arena.allocate(capacity, Val.ALIGNMENT).address();
    }
    Memory.putBytes(bytes, source, start, length);
    Memory.putByte(bytes + length, (byte) 0);
    Memory.putInt(address + Val.LENGTH, length);
    Memory.putLong(address + Val.POINTER, bytes);
  }
}
