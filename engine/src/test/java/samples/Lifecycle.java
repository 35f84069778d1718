package samples;

import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Gives the setting {@code sample.word}, and fails on closing if that is "fail". */
public class Lifecycle extends GenericUDF {
  private String word;

  @Override
  public void configure(MapredContext context) {
    word = context.getJobConf().get("sample.word");
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) {
    return word;
  }

  @Override
  public void close() throws IOException {
    if ("fail".equals(word)) {
      throw new IOException("nothing was flushed");
    }
  }

  @Override
  public String getDisplayString(String[] children) {
    return "lifecycle()";
  }
}
