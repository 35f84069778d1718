package dev.skep.engine.function.call;

import com.google.common.base.Ascii;
import dev.skep.engine.loader.LinkageErrors;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Words what a function threw: its name, its message and its own stack frames. */
final class Failures {
  private static final int MAX_CAUSES = 8;
  private static final int MAX_FRAMES = 10;
  private static final int MAX_MESSAGE = 4000;

  private Failures() {}

  static SkepException of(ErrorCode code, String name, String className, Throwable thrown) {
    List<Throwable> chain =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSES)
            .filter(cause -> !(cause instanceof InvocationTargetException))
            .filter(cause -> !(cause instanceof UndeclaredThrowableException))
            .toList();
    StringBuilder text = new StringBuilder("Function " + name + " (" + className + ") failed: ");
    String separator = "";
    for (Throwable cause : chain) {
      if (cause instanceof SkepException known) {
        // An argument or the consumer of its rows failed, and this function only passed that on.
        return known;
      }
      text.append(separator).append(Ascii.truncate(describe(cause), MAX_MESSAGE, "..."));
      Arrays.stream(cause.getStackTrace())
          .takeWhile(frame -> !frame.getClassName().startsWith("dev.skep.engine."))
          .filter(frame -> !frame.getClassName().startsWith("jdk.internal.reflect."))
          .limit(MAX_FRAMES)
          .forEach(frame -> text.append("\n\tat ").append(frame));
      separator = "\nCaused by: ";
    }
    return new SkepException(code, text.toString(), thrown);
  }

  private static String describe(Throwable cause) {
    return cause instanceof LinkageError error && !(cause instanceof ExceptionInInitializerError)
        ? LinkageErrors.explain(error)
        : cause.toString();
  }
}
