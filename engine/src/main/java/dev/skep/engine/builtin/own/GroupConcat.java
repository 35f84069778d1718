package dev.skep.engine.builtin.own;

import dev.skep.sdk.Aggregate;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Each value but the first comes after its own row's separator. */
@Aggregate(
    name = "group_concat",
    description = "_FUNC_(text[, separator]) - Joins a group's values, by default with \", \"")
public final class GroupConcat implements Serializable {
  private static final long serialVersionUID = 1;

  private final StringBuilder joined = new StringBuilder();
  private int firstSeparatorLength = -1;

  public void add(String value, String separator) {
    if (firstSeparatorLength < 0) {
      firstSeparatorLength = separator.length();
    }
    joined.append(separator).append(value);
  }

  public void add(String value) {
    add(value, ", ");
  }

  public void merge(GroupConcat other) {
    if (firstSeparatorLength < 0) {
      firstSeparatorLength = other.firstSeparatorLength;
    }
    joined.append(other.joined);
  }

  public @Nullable String result() {
    return firstSeparatorLength < 0 ? null : joined.substring(firstSeparatorLength);
  }
}
