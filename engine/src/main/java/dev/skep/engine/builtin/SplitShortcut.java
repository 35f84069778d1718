package dev.skep.engine.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.skep.engine.value.QuickText;
import dev.skep.engine.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Splits a text at one ASCII character, without decoding it. */
record SplitShortcut(byte separator) implements Shortcut {
  static @Nullable SplitShortcut of(Site call) {
    return TextRenderings.separator(call) instanceof String separator && separator.length() == 1
        ? new SplitShortcut((byte) separator.charAt(0))
        : null;
  }

  @Override
  public @Nullable Object apply(Value[] arguments) {
    if (!(arguments[0].get() instanceof Text text)) {
      return null;
    }
    byte[] bytes = text.getBytes();
    int length = text.getLength();
    if (!Utf8.isWellFormed(bytes, 0, length)) {
      // Hive's class mends a function's malformed text, by decoding it.
      bytes = text.toString().getBytes(UTF_8);
      length = bytes.length;
    }
    // New objects, as from Hive's class: a function may keep them.
    List<Text> parts = new ArrayList<>();
    int start = 0;
    for (int at = 0; at < length; at++) {
      if (bytes[at] == separator) {
        parts.add(QuickText.owning(Arrays.copyOfRange(bytes, start, at)));
        start = at + 1;
      }
    }
    parts.add(QuickText.owning(Arrays.copyOfRange(bytes, start, length)));
    return parts;
  }
}
