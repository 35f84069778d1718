package dev.skep.engine.function.python;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.ByteSearch;
import dev.skep.engine.value.QuickText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** A column of standard writables in the layout that {@code skep_columns.py} describes. */
final class ColumnBuffer {
  private static final byte WHOLE = 'q';
  private static final byte REAL = 'd';
  private static final byte TEXT = 's';
  private static final byte JSON = 'j';
  private static final int HEAD_BYTES = 2 + 2 * Integer.BYTES;

  private final TypeInfo type;
  private final byte form;
  private ByteBuffer marks = buffer(64);
  private ByteBuffer data = buffer(64);
  private boolean hasNulls;

  ColumnBuffer(TypeInfo type) {
    this.type = type;
    form =
        switch (Types.category(type)) {
          case INT, LONG -> WHOLE;
          case DOUBLE -> REAL;
          case STRING -> TEXT;
          default -> JSON;
        };
  }

  static ByteBuffer buffer(int capacity) {
    return ByteBuffer.allocate(capacity).order(LITTLE_ENDIAN);
  }

  void add(@Nullable Object value) throws IOException {
    int mark = value == null ? -1 : 0;
    hasNulls |= value == null;
    if (form == JSON) {
      byte[] json = PythonValues.JSON.writeValueAsBytes(PythonValues.toJson(value, type));
      room(json.length + 1).put(json).put((byte) ',');
    } else if (value instanceof Text text) {
      mark = text.getLength();
      room(mark + 1).put(text.getBytes(), 0, mark).put((byte) 0);
    } else if (form == TEXT) {
      room(1).put((byte) 0);
    } else {
      room(Long.BYTES).putLong(bits(value));
    }
    marks = withRoom(marks, Integer.BYTES).putInt(mark);
  }

  /** Hands over what was added. The parts hold until the next value is. */
  void drainTo(List<ByteBuffer> request) {
    request.add(
        buffer(HEAD_BYTES)
            .put(form)
            .put((byte) (hasNulls ? 1 : 0))
            .putInt(marks.position())
            .putInt(data.position()));
    request.add(marks.duplicate());
    request.add(data.duplicate());
    marks.clear();
    data.clear();
    hasNulls = false;
  }

  /** The next column of a reply. */
  @SuppressWarnings("ByteBufferBackingArray") // A reply is a whole array.
  static @Nullable Object[] read(ByteBuffer reply, TypeInfo type, int rows) throws IOException {
    byte form = reply.get();
    boolean hasNulls = reply.get() != 0;
    int marksBytes = reply.getInt();
    int dataBytes = reply.getInt();
    int marks = reply.position();
    int at = marks + marksBytes;
    int end = at + dataBytes;
    reply.position(end);
    byte[] bytes = reply.array();
    @Nullable Object[] values = new Object[rows];
    JsonNode json = form == JSON ? PythonValues.JSON.readTree(bytes, at, dataBytes) : null;
    boolean narrow = type.equals(TypeInfoFactory.intTypeInfo);
    for (int row = 0; row < rows; row++) {
      if (json != null) {
        values[row] = PythonValues.fromJson(json.get(row), type);
      } else if (form == TEXT) {
        int stop = ByteSearch.indexOfEither(bytes, at, end, (byte) 0, (byte) 0);
        values[row] = QuickText.owning(Arrays.copyOfRange(bytes, at, stop));
        at = stop + 1;
      } else {
        long bits = reply.getLong(at + row * Long.BYTES);
        values[row] =
            form == REAL
                ? new DoubleWritable(Double.longBitsToDouble(bits))
                : narrow ? new IntWritable((int) bits) : new LongWritable(bits);
      }
      if (hasNulls && reply.getInt(marks + row * Integer.BYTES) < 0) {
        values[row] = null;
      }
    }
    return values;
  }

  private static long bits(@Nullable Object number) {
    if (number instanceof DoubleWritable real) {
      return Double.doubleToRawLongBits(real.get());
    }
    return number instanceof IntWritable narrow
        ? narrow.get()
        : number instanceof LongWritable wide ? wide.get() : 0;
  }

  private ByteBuffer room(int bytes) {
    data = withRoom(data, bytes);
    return data;
  }

  private static ByteBuffer withRoom(ByteBuffer buffer, int bytes) {
    return buffer.remaining() >= bytes
        ? buffer
        : buffer(Math.multiplyExact(2, Math.addExact(buffer.position(), bytes))).put(buffer.flip());
  }
}
