package dev.skep.engine.context;

/** The failure of code in another language. It has only its words: no Java frame would help. */
public final class ForeignFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ForeignFailure(String message) {
    super(message, null, false, false);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // The class's name means nothing to the reader.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
