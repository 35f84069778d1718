package dev.skep.engine.context;

import dev.skep.model.ResultColumn;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.rows.Batch;
import java.util.List;

/** Where a statement's outcome goes: columns and then batches, or an update count, or nothing. */
public interface ResultSink {
  void columns(List<ResultColumn> columns);

  /** May block while the client is slow. */
  void rows(Batch batch);

  void updateCount(long count);

  /** How far the statement has come, from 0 to 1. */
  void progress(double fraction);

  /** What the users' functions did. Comes last, also when the statement fails. */
  default void profile(List<FunctionUse> functions) {}
}
