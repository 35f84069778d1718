package dev.skep.server.operation;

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

  /** Whether the statement has ended, in whatever way. */
  public boolean isEnded() {
    return compareTo(FINISHED) >= 0;
  }

  /** Every legal change of state. */
  boolean canBecome(OperationState next) {
    return switch (this) {
      case QUEUED -> next != QUEUED;
      case RUNNING -> next != RUNNING;
      case STREAMING -> next.isEnded();
      case FINISHED, FAILED, CANCELLED, TIMED_OUT -> next == CLOSED;
      case CLOSED -> false;
    };
  }
}
