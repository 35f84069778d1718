package dev.skep.spark.link;

/** Spark itself gave a job up, for example because its executors kept dying. */
public final class JobFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public JobFailure(String message) {
    super(message);
  }
}
