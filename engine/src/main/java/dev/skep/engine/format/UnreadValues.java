package dev.skep.engine.format;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts the values of a scan that could not be read and became NULL. Safe on any thread. */
public final class UnreadValues {
  private final boolean refused;
  private long count;
  private @Nullable String example;

  /** Where they are {@code refused}, the first one fails the scan. */
  public UnreadValues(boolean refused) {
    this.refused = refused;
  }

  /** Whether the scan checks a file before it is loaded, and must refuse any misreading. */
  public boolean areRefused() {
    return refused;
  }

  /** The description is a sentence without its full stop. */
  public synchronized void add(long values, Supplier<String> description) {
    if (refused) {
      throw new SkepException(ErrorCode.BAD_DATA, description.get());
    }
    if (example == null) {
      example = description.get();
    }
    count += values;
  }

  public synchronized Optional<String> warning(String table) {
    return count == 0
        ? Optional.empty()
        : Optional.of(
            "%d %s of %s could not be read and became NULL. %s."
                .formatted(count, count == 1 ? "value" : "values", table, example));
  }
}
