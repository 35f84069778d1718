package dev.skep.server.worker;

import dev.skep.model.ResultColumn;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.rows.Batch;
import java.util.List;
import java.util.function.Supplier;

/** Takes what a worker reports of a statement. */
public interface Results {
  /** The statement has begun, or has ceased, to wait for a worker. */
  default void waiting(boolean forWorker) {}

  default void columns(List<ResultColumn> columns) {}

  /** Blocks while there is no room. */
  default void rows(Batch batch) {}

  /** Whether {@link #rows} is blocked by a reader who has long been silent. Takes no lock. */
  default boolean isStalled() {
    return false;
  }

  /** Ends a stalled statement, so that another gets its worker. */
  default void giveWay() {}

  default void updateCount(long count) {}

  default void progress(double fraction) {}

  /** What the users' functions did. A later attempt's report replaces an earlier one's. */
  default void profile(List<FunctionUse> functions) {}

  /** Takes the means to ask which functions run now, each with one failure. */
  default void suspects(Supplier<List<FunctionUse>> running) {}
}
