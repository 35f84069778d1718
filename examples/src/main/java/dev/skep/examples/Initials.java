package dev.skep.examples;

import dev.skep.sdk.Scalar;

/** A scalar function on the SDK. The second method is an overload of the first. */
public final class Initials {
  private Initials() {}

  @Scalar(name = "initials", description = "_FUNC_(name[, mark]) - The first letter of each word")
  public static String of(String name, String mark) {
    StringBuilder initials = new StringBuilder();
    for (String word : name.split("\\s+", -1)) {
      if (!word.isEmpty()) {
        initials.appendCodePoint(word.codePointAt(0)).append(mark);
      }
    }
    return initials.toString();
  }

  public static String of(String name) {
    return of(name, "");
  }
}
