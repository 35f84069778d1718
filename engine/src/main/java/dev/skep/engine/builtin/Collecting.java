package dev.skep.engine.builtin;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableBinaryObjectInspector;

import dev.skep.engine.plan.Types;
import dev.skep.engine.value.QuickText;
import dev.skep.engine.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/**
 * {@code collect_list} and {@code collect_set} of strings and whole numbers. A group's values lie
 * in one array of bytes, which is its partial result too, where Hive keeps several objects for
 * each.
 */
@SuppressWarnings("deprecation")
final class Collecting extends GenericUDAFEvaluator {
  private static final Set<PrimitiveCategory> TYPES =
      Set.of(PrimitiveCategory.STRING, PrimitiveCategory.INT, PrimitiveCategory.LONG);

  private final PrimitiveCategory category;
  private final ObjectInspector element;
  private final boolean distinct;
  private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);
  private PrimitiveObjectInspector input;

  Collecting(ObjectInspector argument, boolean distinct) {
    this.input = (PrimitiveObjectInspector) argument;
    this.category = input.getPrimitiveCategory();
    this.element = Values.writableInspector(input.getTypeInfo());
    this.distinct = distinct;
  }

  static boolean takes(ObjectInspector argument) {
    return TYPES.contains(Types.category(Values.typeOf(argument)));
  }

  @Override
  public ObjectInspector init(Mode mode, ObjectInspector[] inputs) throws HiveException {
    super.init(mode, inputs);
    input = (PrimitiveObjectInspector) inputs[0];
    return mode == Mode.PARTIAL1 || mode == Mode.PARTIAL2
        ? writableBinaryObjectInspector
        : ObjectInspectorFactory.getStandardListObjectInspector(element);
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() {
    return new PackedValues(distinct);
  }

  @Override
  public void reset(AggregationBuffer buffer) {
    ((PackedValues) buffer).clear();
  }

  @Override
  public void iterate(AggregationBuffer buffer, @Nullable Object[] arguments) {
    Object value = arguments[0];
    if (value == null) {
      return;
    }
    if (category == PrimitiveCategory.STRING) {
      Text text = ((StringObjectInspector) input).getPrimitiveWritableObject(value);
      ((PackedValues) buffer).add(text.getBytes(), 0, text.getLength());
    } else {
      number.putLong(0, PrimitiveObjectInspectorUtils.getLong(value, input));
      ((PackedValues) buffer).add(number.array(), 0, Long.BYTES);
    }
  }

  @Override
  public Object terminatePartial(AggregationBuffer buffer) {
    return ((PackedValues) buffer).packed();
  }

  @Override
  public void merge(AggregationBuffer buffer, Object partial) {
    BytesWritable packed = ((BinaryObjectInspector) input).getPrimitiveWritableObject(partial);
    PackedValues.forEach(packed, ((PackedValues) buffer)::add);
  }

  @Override
  public Object terminate(AggregationBuffer buffer) {
    List<Object> values = new ArrayList<>();
    PackedValues.forEach(
        ((PackedValues) buffer).packed(),
        (bytes, start, length) -> values.add(writable(bytes, start, length)));
    return values;
  }

  private Object writable(byte[] bytes, int start, int length) {
    if (category == PrimitiveCategory.STRING) {
      return QuickText.owning(Arrays.copyOfRange(bytes, start, start + length));
    }
    long value = ByteBuffer.wrap(bytes).getLong(start);
    return category == PrimitiveCategory.INT
        ? new IntWritable((int) value)
        : new LongWritable(value);
  }
}
