package dev.skep.engine.script;

import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.text.Fields;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.DelimitedJSONSerDe;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.lazy.LazyUtils;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** Writes rows of primitives as LazySimpleSerDe does, with a short path for text and integers. */
final class PlainLines {
  private final VectorReader[] readers;
  private final PrimitiveObjectInspector[] inspectors;
  private final LazySerDeParameters parameters;
  private final byte separator;
  private final byte[] digits = new byte[String.valueOf(Long.MIN_VALUE).length()];

  PlainLines(WireFormat format, VectorReader[] readers) {
    this.readers = readers;
    inspectors = new PrimitiveObjectInspector[readers.length];
    for (int i = 0; i < readers.length; i++) {
      inspectors[i] = (PrimitiveObjectInspector) readers[i].inspector();
    }
    parameters = new Fields(format.rows(), format.conf()).parameters();
    separator = parameters.getSeparators()[0];
  }

  /** Whether the SerDe would write nothing but the values and their separators. */
  static boolean fits(WireFormat format, AbstractSerDe serDe) {
    return format.recordClass() == null
        && !format.escaped()
        && List.of(LazySimpleSerDe.class, DelimitedJSONSerDe.class).contains(serDe.getClass())
        && !format.rows().properties().containsKey(serdeConstants.SERIALIZATION_ENCODING)
        && !new Fields(format.rows(), format.conf()).parameters().isEscaped()
        && format.types().stream().allMatch(PrimitiveTypeInfo.class::isInstance);
  }

  /** Adds the row's fields, without a line break. */
  void write(int row, ByteStream.Output out) throws IOException {
    for (int i = 0; i < readers.length; i++) {
      if (i > 0) {
        out.write(separator);
      }
      Object value = readers[i].read(row);
      if (value == null) {
        write(parameters.getNullSequence(), out);
      } else if (value instanceof Text text) {
        write(text, out);
      } else if (value instanceof LongWritable number) {
        write(number.get(), out);
      } else if (value instanceof IntWritable number) {
        write((long) number.get(), out);
      } else {
        LazyUtils.writePrimitiveUTF8(
            out, value, inspectors[i], false, (byte) 0, parameters.getNeedsEscape());
      }
    }
  }

  private static void write(Text text, ByteStream.Output out) {
    out.write(text.getBytes(), 0, text.getLength());
  }

  private void write(long number, ByteStream.Output out) {
    int start = digits.length;
    long rest = number;
    do {
      digits[--start] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    } while (rest != 0);
    if (number < 0) {
      digits[--start] = '-';
    }
    out.write(digits, start, digits.length - start);
  }
}
