import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.hive.ql.exec.UDF;

/** Doubles a number, after misbehaving in the way that it is told to. */
@SuppressWarnings("deprecation")
public class Act extends UDF {
  private static final List<long[]> HOARD = new ArrayList<>();

  public long evaluate(String how, long n) {
    switch (how) {
      case "exit" -> System.exit(3);
      case "halt" -> Runtime.getRuntime().halt(4);
      case "recurse" -> n += evaluate(how, n);
      case "throw" -> throw new IllegalStateException("thrown on purpose");
      case "thread" -> new Thread(() -> LockSupport.parkNanos(Long.MAX_VALUE)).start();
      case "flood" -> System.out.println("noise\n".repeat(1_000_000));
      case "pid" -> {
        return ProcessHandle.current().pid();
      }
      case "hoard" -> {
        while (true) {
          HOARD.add(new long[1 << 20]);
        }
      }
      case "spin" -> {
        while (true) {
          Thread.onSpinWait();
        }
      }
      default -> {}
    }
    return 2 * n;
  }
}
