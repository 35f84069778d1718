package dev.skep.examples;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** The simplest kind of function: Hive picks the {@code evaluate} that fits the arguments. */
@Description(
    name = "strip",
    value = "_FUNC_(text[, characters]) - Removes blanks, or the given characters, from both ends",
    extended = "Example:\n  > SELECT _FUNC_('hadoop', 'ha');\n  doop")
@UDFType(deterministic = true)
@SuppressWarnings("deprecation") // Deprecated for years, and still how most functions are written.
public final class Strip extends UDF {
  // Each thread has an instance of its own, so one buffer serves for all results.
  private final Text result = new Text();

  public @Nullable Text evaluate(@Nullable Text text) {
    return text == null ? null : strip(text.toString(), " \t\r\n");
  }

  public @Nullable Text evaluate(@Nullable Text text, @Nullable String characters) {
    return text == null || characters == null ? null : strip(text.toString(), characters);
  }

  private Text strip(String text, String characters) {
    int start = 0;
    int end = text.length();
    while (start < end && characters.indexOf(text.codePointAt(start)) >= 0) {
      start += Character.charCount(text.codePointAt(start));
    }
    while (start < end && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end -= Character.charCount(text.codePointBefore(end));
    }
    result.set(text.substring(start, end));
    return result;
  }
}
