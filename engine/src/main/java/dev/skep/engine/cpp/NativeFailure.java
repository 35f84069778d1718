package dev.skep.engine.cpp;

/** An error that a native function set. It has only its words: no Java frame would help. */
final class NativeFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  NativeFailure(String message) {
    super(message, null, false, false);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // The class's name means nothing to the reader.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
