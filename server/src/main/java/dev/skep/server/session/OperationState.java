package dev.skep.server.session;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import org.jspecify.annotations.Nullable;

/** Where an operation stands. */
public enum OperationState {
  /** Waiting for a worker. */
  QUEUED,
  RUNNING,
  /** Still running, with rows to fetch. */
  STREAMING,
  FINISHED,
  FAILED,
  CANCELLED,
  TIMED_OUT,
  CLOSED;

  /** The state in which a statement ends with this failure, or with none. */
  public static OperationState after(@Nullable SkepException failure) {
    if (failure == null) {
      return FINISHED;
    }
    return failure.code() == ErrorCode.TIMED_OUT
        ? TIMED_OUT
        : failure.code() == ErrorCode.CANCELLED ? CANCELLED : FAILED;
  }

  /** Whether the statement has ended, in whatever way. */
  public boolean isEnded() {
    return compareTo(FINISHED) >= 0;
  }

  /** Every legal change of state. */
  public boolean canBecome(OperationState next) {
    return switch (this) {
      case QUEUED -> next != QUEUED;
      case RUNNING -> next != RUNNING;
      case STREAMING -> next.isEnded();
      case FINISHED, FAILED, CANCELLED, TIMED_OUT -> next == CLOSED;
      case CLOSED -> false;
    };
  }
}
