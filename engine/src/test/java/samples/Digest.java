package samples;

import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;

/** An old-style sum whose merge takes over, and then changes, the partial result it is given. */
@SuppressWarnings("deprecation")
public class Digest extends UDAF {
  public static class State {
    long sum;
  }

  public static class Evaluator implements UDAFEvaluator {
    private State state;

    @Override
    public void init() {
      state = new State();
    }

    public boolean iterate(Long value) {
      state.sum += value == null ? 0 : value;
      return true;
    }

    public State terminatePartial() {
      return state;
    }

    public boolean merge(State other) {
      state.sum += other.sum;
      other.sum = -1;
      return true;
    }

    public long terminate() {
      return state.sum;
    }
  }
}
