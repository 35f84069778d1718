package dev.skep.engine.duckdb;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.plan.Types;
import dev.skep.rows.BatchBuilder.ColumnBuilder;
import dev.skep.rows.Encoding;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.hadoop.hive.common.type.HiveBaseChar;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Adds a result column's values to a batch, in the text that HiveServer2 sends. */
final class ResultColumnWriter {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int SECONDS_PER_DAY = 86_400;

  private final TypeInfo type;
  private final PrimitiveCategory category;
  private final Encoding encoding;
  private final ObjectInspector inspector;
  private final int scale;
  private final ZoneId zone;
  private final ColumnBuilder out;
  private final Text text = new Text();
  // Filled from its end towards `start`.
  private final byte[] digits = new byte[64];
  private int start;

  ResultColumnWriter(TypeInfo type, ZoneId zone, ColumnBuilder out) {
    this.type = type;
    this.category = Types.category(type);
    this.encoding = Encoding.of(type.getTypeName());
    this.inspector = SpelledStruct.inspector(type);
    this.scale = DuckTypes.layout(type).scale();
    this.zone = zone;
    this.out = out;
  }

  void add(VectorReader vector, int from, int to) {
    for (int row = from; row < to; row++) {
      if (vector.isNull(row)) {
        out.addNull();
      } else if (encoding == Encoding.LONG) {
        out.addLong(vector.getLong(row));
      } else if (encoding == Encoding.DOUBLE) {
        out.addDouble(vector.getDouble(row));
      } else if (!addDirectly(vector, row)) {
        add(vector.read(row));
      }
    }
  }

  /** Adds a standard writable object. */
  void add(@Nullable Object value) {
    if (value == null) {
      out.addNull();
    } else if (!(inspector instanceof PrimitiveObjectInspector primitive)) {
      out.addString(SerDeUtils.getJSONString(value, inspector));
    } else if (encoding == Encoding.LONG) {
      out.addLong(PrimitiveObjectInspectorUtils.getLong(value, primitive));
    } else if (encoding == Encoding.DOUBLE) {
      out.addDouble(PrimitiveObjectInspectorUtils.getDouble(value, primitive));
    } else if (value instanceof BytesWritable bytes) {
      out.addBytes(bytes.getBytes(), 0, bytes.getLength());
    } else {
      out.addString(format(value));
    }
  }

  private String format(Object value) {
    return switch (value) {
      case HiveDecimalWritable decimal -> decimal.getHiveDecimal().toFormatString(scale);
      case HiveCharWritable padded ->
          HiveBaseChar.getPaddedValue(
              padded.getTextValue().toString(), ((CharTypeInfo) type).getLength());
      case TimestampLocalTZWritable time ->
          new TimestampTZ(time.getSeconds(), time.getNanos(), zone).toString();
      default -> value.toString();
    };
  }

  /** Formats the commonest types with no object per value. False for any other value. */
  private boolean addDirectly(VectorReader vector, int row) {
    if (category == PrimitiveCategory.STRING
        || category == PrimitiveCategory.VARCHAR
        || category == PrimitiveCategory.BINARY) {
      vector.getText(row, text);
      out.addBytes(text.getBytes(), 0, text.getLength());
      return true;
    }
    start = digits.length;
    boolean formatted =
        (category == PrimitiveCategory.DECIMAL
                && vector.fitsLong(row)
                && decimal(vector.getLong(row)))
            || (category == PrimitiveCategory.DATE && date(vector.getLong(row)))
            || (category == PrimitiveCategory.TIMESTAMP && timestamp(vector.getInstant(row)));
    if (formatted) {
      out.addBytes(digits, start, digits.length - start);
    }
    return formatted;
  }

  private boolean decimal(long unscaled) {
    if (unscaled == Long.MIN_VALUE) {
      return false;
    }
    long rest = prepend(Math.abs(unscaled), scale);
    if (scale > 0) {
      digits[--start] = '.';
    }
    do {
      rest = prepend(rest, 1);
    } while (rest != 0);
    if (unscaled < 0) {
      digits[--start] = '-';
    }
    return true;
  }

  private boolean date(long day) {
    if (day < FIRST_DAY || day > LAST_DAY) {
      return false;
    }
    LocalDate date = LocalDate.ofEpochDay(day);
    prependField('-', date.getDayOfMonth());
    prependField('-', date.getMonthValue());
    prepend(date.getYear(), 4);
    return true;
  }

  private boolean timestamp(Instant time) {
    int fraction = time.getNano();
    if (fraction != 0) {
      int length = 9;
      for (; fraction % 10 == 0; fraction /= 10) {
        length--;
      }
      prepend(fraction, length);
      digits[--start] = '.';
    }
    int second = Math.floorMod(time.getEpochSecond(), SECONDS_PER_DAY);
    prependField(':', second % 60);
    prependField(':', second / 60 % 60);
    prependField(' ', second / 3600);
    return date(Math.floorDiv(time.getEpochSecond(), SECONDS_PER_DAY));
  }

  private void prependField(char separator, int twoDigits) {
    prepend(twoDigits, 2);
    digits[--start] = (byte) separator;
  }

  /** Writes the number's lowest digits, and gives what is left of it. */
  private long prepend(long number, int count) {
    long rest = number;
    for (int i = 0; i < count; i++, rest /= 10) {
      digits[--start] = (byte) ('0' + rest % 10);
    }
    return rest;
  }
}
