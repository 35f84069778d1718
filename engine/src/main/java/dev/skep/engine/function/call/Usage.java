package dev.skep.engine.function.call;

import dev.skep.protocol.function.FunctionUse;
import java.util.concurrent.atomic.LongAdder;

/** How much a statement has used one function. Add to it per batch, not per row. */
public final class Usage {
  private final LongAdder calls = new LongAdder();
  private final LongAdder nanos = new LongAdder();
  private final LongAdder nulls = new LongAdder();
  private volatile boolean threw;
  private volatile boolean inlined;

  public void addCalls(long count, long nullResults) {
    calls.add(count);
    nulls.add(nullResults);
  }

  public void addTime(long elapsed) {
    nanos.add(elapsed);
  }

  /** For a function in SQL, whose calls nobody counts. */
  public void noteInlined() {
    inlined = true;
  }

  public boolean wasUsed(boolean failed) {
    return inlined || calls.sum() > 0 || (failed && threw);
  }

  public void noteThrow() {
    threw = true;
  }

  /**
   * @param failed whether a function failed the statement; a throw while constants are folded does
   *     not
   */
  public FunctionUse sum(String name, int version, boolean failed) {
    return new FunctionUse(
        name, version, calls.sum(), nanos.sum(), nulls.sum(), failed && threw ? 1 : 0);
  }
}
