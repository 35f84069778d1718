package dev.skep.engine.function.call;

import dev.skep.engine.value.Value;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A scalar function for which one call on many rows costs far less than a call on each. */
public abstract class BatchScalar extends JavaScalar {
  protected BatchScalar(Origin origin, @Nullable Object variant) {
    super(origin, variant);
  }

  /** The function at one call site, on one thread. */
  public interface Batch extends Instance {
    /** Takes the arguments' current row. False if its result is NULL without a call. */
    boolean add() throws IOException;

    /** Forgets the rows taken, of a batch that has failed. */
    void clear();

    /** The results for the rows taken since the last time, each in an object of its own. */
    @Nullable Object[] call() throws IOException;

    @Override
    default @Nullable Object evaluate() throws IOException {
      return add() ? call()[0] : null;
    }
  }

  @Override
  public abstract Batch instantiate(Value[] arguments, boolean running);
}
