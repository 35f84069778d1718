package dev.skep.server.operation;

import dev.skep.model.SkepException;
import dev.skep.server.session.Operation;
import org.jspecify.annotations.Nullable;

/** Hears of every statement once its work is done, on the statement's thread. Must not block. */
public interface StatementObserver {
  /**
   * Comes before the client learns the outcome, unless that is a cancel or a timeout.
   *
   * @param failure null if it succeeded
   */
  void ended(Operation operation, @Nullable SkepException failure);
}
