package dev.skep.engine.format;

import com.google.common.base.Throwables;
import dev.skep.engine.loader.LinkageErrors;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Words for the failures of file systems and format libraries. */
public final class Failures {
  private Failures() {}

  /** What went wrong at the bottom of the wrappers that Hive and Hadoop put around a failure. */
  public static String reason(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    return switch (root) {
      case AccessDeniedException _ -> "permission denied";
      case NoSuchFileException _ -> "no such file";
      case ClassNotFoundException _ -> "the class " + root.getMessage() + " was not found";
      case LinkageError linkage -> LinkageErrors.explain(linkage);
      case Error _, NullPointerException _, ClassCastException _, NumberFormatException _ ->
          root.toString();
      default -> Objects.requireNonNullElse(root.getMessage(), root.toString());
    };
  }
}
