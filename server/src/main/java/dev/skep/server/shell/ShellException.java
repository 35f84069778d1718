package dev.skep.server.shell;

/** A problem on the shell's side, with a message for the user. */
public final class ShellException extends Exception {
  private static final long serialVersionUID = 1;

  ShellException(String message) {
    super(message);
  }

  ShellException(String message, Throwable cause) {
    super(message, cause);
  }
}
