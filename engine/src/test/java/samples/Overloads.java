package samples;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;

/** One method for each way of passing a parameter. */
@SuppressWarnings("deprecation")
public class Overloads extends UDF {
  public long evaluate(long a, double b) {
    return a + (long) b;
  }

  public String evaluate(Boolean flag, Short small, Float real) {
    return flag + " " + small + " " + real;
  }

  public Text evaluate(Text text, IntWritable times) {
    text.set(text.toString().repeat(times.get()));
    return text;
  }

  public HiveDecimal evaluate(HiveDecimal value) {
    return value.divide(HiveDecimal.create(3));
  }

  public Map<String, Integer> evaluate(Map<String, Integer> map) {
    return map;
  }

  public String evaluate(String first, String second, String third, Integer... rest) {
    return first + second + third + Arrays.toString(rest);
  }

  public String evaluate(HiveDecimal value, boolean unused) {
    return String.valueOf(value);
  }

  public String evaluate(List<HiveDecimal> values, boolean unused) {
    return String.valueOf(values);
  }
}
