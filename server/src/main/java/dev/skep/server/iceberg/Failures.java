package dev.skep.server.iceberg;

import com.google.common.base.Throwables;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** Puts the failures of Iceberg's library in a user's terms. */
final class Failures {
  private Failures() {}

  static SkepException unsupported(String what) {
    return new SkepException(ErrorCode.UNSUPPORTED, what);
  }

  /**
   * @param subject the table or catalog that the work is on
   */
  static <T> T named(Object subject, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw explain(subject, e);
    }
  }

  static SkepException explain(Object subject, RuntimeException failure) {
    return switch (failure) {
      case SkepException known -> known;
      case CommitFailedException _ -> conflict(subject, failure);
      case AlreadyExistsException _ ->
          new SkepException(ErrorCode.ALREADY_EXISTS, subject + " already exists", failure);
      case CommitStateUnknownException _ ->
          new SkepException(
              ErrorCode.INVALID_OPERATION,
              "It is not known whether the change to %s was committed. Look at its snapshots before you run the statement again: %s"
                  .formatted(subject, Throwables.getRootCause(failure).getMessage()),
              failure);
      default ->
          new SkepException(
              ErrorCode.INVALID_OPERATION, subject + ": " + failure.getMessage(), failure);
    };
  }

  static SkepException conflict(Object table, RuntimeException cause) {
    return new SkepException(
        ErrorCode.CONFLICT,
        "Table %s was written by another statement while this one ran. Nothing was changed; run it again."
            .formatted(table),
        cause);
  }
}
