import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.ToLongBiFunction;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DoubleObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.Text;

/**
 * The benchmark's functions, one of each kind, written for any Hive from 2.3 on. The class itself
 * calls one of them in a bare loop, over rows of amount, quantity and name.
 */
@SuppressWarnings("deprecation")
public class Work implements ToLongBiFunction<String, Object[][]> {
  @Override
  public long applyAsLong(String function, Object[][] rows) {
    long checksum = 0;
    if (function.equals("score")) {
      Score score = new Score();
      for (Object[] row : rows) {
        checksum += score.evaluate((Double) row[0], (Integer) row[1]).longValue();
      }
    } else if (function.equals("strip")) {
      Strip strip = new Strip();
      Text text = new Text();
      for (Object[] row : rows) {
        if (row[2] != null) {
          text.set((byte[]) row[2]);
          checksum += strip.evaluate(text, "ha").getLength();
        }
      }
    } else if (function.equals("half")) {
      for (Object[] row : rows) {
        if (row[2] != null) {
          checksum += Half.of(new String((byte[]) row[2], UTF_8)).getBytes(UTF_8).length;
        }
      }
    } else {
      Mean.Evaluator mean = new Mean.Evaluator();
      for (Object[] row : rows) {
        mean.iterate((Double) row[0]);
      }
      checksum = mean.terminate().longValue();
    }
    return checksum;
  }

  public static class Score extends UDF {
    public Double evaluate(Double amount, Integer quantity) {
      return amount == null || quantity == null ? null : amount * quantity / (1 + quantity);
    }
  }

  public static class Strip extends UDF {
    private final Text result = new Text();

    public Text evaluate(Text input, String unwanted) {
      if (input == null) {
        return null;
      }
      String text = input.toString();
      int start = 0;
      int end = text.length();
      while (start < end && unwanted.indexOf(text.charAt(start)) >= 0) {
        start++;
      }
      while (start < end && unwanted.indexOf(text.charAt(end - 1)) >= 0) {
        end--;
      }
      result.set(text.substring(start, end));
      return result;
    }
  }

  /** The first half of a text. */
  public static class Half extends GenericUDF {
    private transient StringObjectInspector input;

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      input = (StringObjectInspector) arguments[0];
      return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
    }

    @Override
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      String text = input.getPrimitiveJavaObject(arguments[0].get());
      return text == null ? null : of(text);
    }

    static String of(String text) {
      return text.substring(0, text.length() / 2);
    }

    @Override
    public String getDisplayString(String[] arguments) {
      return "half(" + arguments[0] + ")";
    }
  }

  public static class Tax extends UDF {
    private static final HiveDecimal RATE = HiveDecimal.create("1.19");

    public HiveDecimal evaluate(HiveDecimal price) {
      return price == null ? null : price.multiply(RATE);
    }
  }

  /** The length of an array's longest text. */
  public static class Longest extends GenericUDF {
    private transient ListObjectInspector list;
    private transient StringObjectInspector texts;

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      list = (ListObjectInspector) arguments[0];
      texts = (StringObjectInspector) list.getListElementObjectInspector();
      return PrimitiveObjectInspectorFactory.javaIntObjectInspector;
    }

    @Override
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      Object array = arguments[0].get();
      int longest = 0;
      for (int i = 0; i < list.getListLength(array); i++) {
        String text = texts.getPrimitiveJavaObject(list.getListElement(array, i));
        longest = Math.max(longest, text.length());
      }
      return longest;
    }

    @Override
    public String getDisplayString(String[] arguments) {
      return "longest(" + arguments[0] + ")";
    }
  }

  public static class Words extends GenericUDTF {
    private transient StringObjectInspector input;
    private transient Object[] row;

    @Override
    public StructObjectInspector initialize(ObjectInspector[] arguments) {
      input = (StringObjectInspector) arguments[0];
      row = new Object[1];
      return ObjectInspectorFactory.getStandardStructObjectInspector(
          Arrays.asList("word"),
          Arrays.<ObjectInspector>asList(
              PrimitiveObjectInspectorFactory.javaStringObjectInspector));
    }

    @Override
    public void process(Object[] arguments) throws HiveException {
      for (String word : input.getPrimitiveJavaObject(arguments[0]).split(" ")) {
        row[0] = word;
        forward(row);
      }
    }

    @Override
    public void close() {}
  }

  public static class Mean extends UDAF {
    public static class Totals {
      double sum;
      long count;
    }

    public static class Evaluator implements UDAFEvaluator {
      private Totals totals = new Totals();

      @Override
      public void init() {
        totals = new Totals();
      }

      public boolean iterate(Double value) {
        if (value != null) {
          totals.sum += value;
          totals.count++;
        }
        return true;
      }

      public Totals terminatePartial() {
        return totals;
      }

      public boolean merge(Totals other) {
        if (other != null) {
          totals.sum += other.sum;
          totals.count += other.count;
        }
        return true;
      }

      public Double terminate() {
        return totals.count == 0 ? null : totals.sum / totals.count;
      }
    }
  }

  /** The sum of squares. */
  public static class Squares extends AbstractGenericUDAFResolver {
    @Override
    public GenericUDAFEvaluator getEvaluator(TypeInfo[] types) {
      return new Evaluator();
    }

    static class Total extends GenericUDAFEvaluator.AbstractAggregationBuffer {
      double sum;
    }

    public static class Evaluator extends GenericUDAFEvaluator {
      private transient DoubleObjectInspector input;

      @Override
      public ObjectInspector init(Mode mode, ObjectInspector[] inputs) throws HiveException {
        super.init(mode, inputs);
        input = (DoubleObjectInspector) inputs[0];
        return PrimitiveObjectInspectorFactory.writableDoubleObjectInspector;
      }

      @Override
      public AggregationBuffer getNewAggregationBuffer() {
        return new Total();
      }

      @Override
      public void reset(AggregationBuffer buffer) {
        ((Total) buffer).sum = 0;
      }

      @Override
      public void iterate(AggregationBuffer buffer, Object[] arguments) {
        if (arguments[0] != null) {
          double value = input.get(arguments[0]);
          ((Total) buffer).sum += value * value;
        }
      }

      @Override
      public Object terminatePartial(AggregationBuffer buffer) {
        return terminate(buffer);
      }

      @Override
      public void merge(AggregationBuffer buffer, Object partial) {
        if (partial != null) {
          ((Total) buffer).sum += input.get(partial);
        }
      }

      @Override
      public Object terminate(AggregationBuffer buffer) {
        return new DoubleWritable(((Total) buffer).sum);
      }
    }
  }
}
