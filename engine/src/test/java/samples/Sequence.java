package samples;

import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;

/** Numbers the rows that it sees. */
@SuppressWarnings("deprecation")
@UDFType(deterministic = false, stateful = true)
public class Sequence extends UDF {
  private int next;

  public int evaluate() {
    return next++;
  }
}
