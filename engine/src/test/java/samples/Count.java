package samples;

import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;

/** Forwards the numbers below its argument, and refuses a negative one. */
public class Count extends GenericUDTF {
  private PrimitiveObjectInspector limit;

  @Override
  public StructObjectInspector initialize(StructObjectInspector arguments) {
    limit =
        (PrimitiveObjectInspector)
            arguments.getAllStructFieldRefs().getFirst().getFieldObjectInspector();
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        List.of("i"),
        List.<ObjectInspector>of(PrimitiveObjectInspectorFactory.javaLongObjectInspector));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    long end = PrimitiveObjectInspectorUtils.getLong(arguments[0], limit);
    if (end < 0) {
      throw new HiveException("cannot count to " + end);
    }
    for (long i = 0; i < end; i++) {
      forward(List.of(i));
    }
  }

  @Override
  public void close() throws HiveException {}

  /** Forwards only the number of its input rows. */
  public static class Rows extends Count {
    private long seen;

    @Override
    public void process(Object[] arguments) {
      seen++;
    }

    @Override
    public void close() throws HiveException {
      forward(List.of(seen));
    }
  }
}
