package dev.skep.spark.link;

/** A task's failure, in the engine's words. */
public final class TaskFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final byte[] report;
  private final boolean worthRetrying;

  public TaskFailure(String message, byte[] report, boolean worthRetrying) {
    super(message, null, false, false);
    this.report = report;
    this.worthRetrying = worthRetrying;
  }

  public byte[] report() {
    return report;
  }

  public boolean isWorthRetrying() {
    return worthRetrying;
  }
}
