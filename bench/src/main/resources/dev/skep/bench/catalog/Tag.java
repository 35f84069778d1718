import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDF;

/** Tells which jar it came from, by the number in that jar's tag.txt. */
public class Tag extends UDF {
  // Each leaked loader then shows as several classes.
  private static final List<Object> BALLAST =
      List.of(new Object() {}, new Object() {}, new Object() {}, new Object() {});

  public int evaluate(int ignored) throws IOException {
    try (InputStream tag = Tag.class.getResource("tag.txt").openStream()) {
      return Integer.parseInt(new String(tag.readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  /** Hive caches an inspector for each such class that a function returns. */
  public static class Box {
    public int tag;
  }

  public Box evaluate(String ignored) throws IOException {
    Box box = new Box();
    box.tag = evaluate(0);
    return box;
  }

  /** How many classes the worker holds on to. */
  public int evaluate() {
    System.gc();
    return ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
  }
}
