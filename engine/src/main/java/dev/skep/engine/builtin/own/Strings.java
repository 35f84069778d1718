package dev.skep.engine.builtin.own;

import com.google.common.base.Splitter;
import dev.skep.sdk.Scalar;
import java.util.List;

/** Impala's functions on strings. They count characters, where Impala by default counts bytes. */
public final class Strings {
  private Strings() {}

  @Scalar(
      name = "split_part",
      description =
          "_FUNC_(text, delimiter, n) - The nth field, counted from 1, or from the end if n is negative")
  public static String part(String text, String delimiter, long position) {
    if (position == 0) {
      throw new IllegalArgumentException("Invalid field position 0: fields count from 1");
    }
    List<String> fields =
        delimiter.isEmpty() ? List.of(text) : Splitter.on(delimiter).splitToList(text);
    long index = position > 0 ? position - 1 : fields.size() + position;
    return index >= 0 && index < fields.size() ? fields.get((int) index) : "";
  }

  @Scalar(
      name = "btrim",
      description =
          "_FUNC_(text[, characters]) - Removes spaces, or the given characters, from both ends")
  public static String trim(String text, String unwanted) {
    int start = 0;
    int end = text.length();
    while (start < end && unwanted.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (start < end && unwanted.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  public static String trim(String text) {
    return trim(text, " ");
  }

  @Scalar(name = "strleft", description = "_FUNC_(text, n) - The first n characters")
  public static String left(String text, long count) {
    return text.substring(0, text.offsetByCodePoints(0, atMostLength(text, count)));
  }

  @Scalar(name = "strright", description = "_FUNC_(text, n) - The last n characters")
  public static String right(String text, long count) {
    return text.substring(text.offsetByCodePoints(text.length(), -atMostLength(text, count)));
  }

  private static int atMostLength(String text, long count) {
    return Math.clamp(count, 0, text.codePointCount(0, text.length()));
  }
}
