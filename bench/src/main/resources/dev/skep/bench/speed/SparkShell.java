import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Local Spark with Hive support: a statement per line in, a line with its time and answer out. */
public class SparkShell {
  public static void main(String[] arguments) throws Exception {
    int cores = Runtime.getRuntime().availableProcessors();
    SparkSession spark =
        SparkSession.builder()
            .master("local[" + cores + "]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "ERROR")
            .config("spark.sql.shuffle.partitions", cores)
            .config("spark.sql.ansi.enabled", false)
            .config("spark.sql.artifact.isolation.enabled", false)
            .config("spark.driver.maxResultSize", "0")
            .enableHiveSupport()
            .getOrCreate();
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String sql = input.readLine(); sql != null; sql = input.readLine()) {
      long start = System.nanoTime();
      long rows = 0;
      double numbers = 0;
      long texts = 0;
      for (Row row : spark.sql(sql).collectAsList()) {
        rows++;
        for (int i = 0; i < row.length(); i++) {
          if (row.get(i) instanceof Number number) {
            numbers += number.doubleValue();
          } else if (row.get(i) != null) {
            texts += row.get(i).toString().hashCode();
          }
        }
      }
      System.out.println(
          "answer " + (System.nanoTime() - start) + " " + rows + " " + numbers + " " + texts);
    }
    System.exit(0);
  }
}
