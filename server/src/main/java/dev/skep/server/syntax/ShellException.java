package dev.skep.server.syntax;

/** A problem on the shell's side, with a message for the user. */
public final class ShellException extends Exception {
  private static final long serialVersionUID = 1;

  public ShellException(String message) {
    super(message);
  }

  public ShellException(String message, Throwable cause) {
    super(message, cause);
  }
}
