package dev.skep.server.config;

import org.jspecify.annotations.Nullable;

/** Why a command cannot start, in one line for the operator. */
public final class StartupException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StartupException(String message) {
    this(message, null);
  }

  public StartupException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
