import org.apache.hadoop.hive.ql.exec.UDF;

public class Twice extends UDF {
  public String evaluate(String text) {
    return text + text;
  }
}
