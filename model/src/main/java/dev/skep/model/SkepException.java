package dev.skep.model;

import org.jspecify.annotations.Nullable;

/** A failure to show to the user. Its message is the code's leading phrase and then the detail. */
public final class SkepException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;
  private final String detail;

  public SkepException(ErrorCode code, String detail) {
    this(code, detail, null);
  }

  public SkepException(ErrorCode code, String detail, @Nullable Throwable cause) {
    super(cause);
    this.code = code;
    this.detail = detail;
  }

  /** The failure itself if it is meant for the user, and otherwise a server fault. */
  public static SkepException from(Throwable failure) {
    return failure instanceof SkepException known
        ? known
        : new SkepException(ErrorCode.INTERNAL, failure.toString(), failure);
  }

  public ErrorCode code() {
    return code;
  }

  public String detail() {
    return detail;
  }

  @Override
  public String getMessage() {
    return code.leadingPhrase() + detail;
  }
}
