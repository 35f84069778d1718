package dev.skep.engine.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.skep.engine.value.ByteSearch;
import dev.skep.engine.value.QuickText;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.udf.UDFJson;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFJSONTuple;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Single values out of JSON. Hive's classes make maps and lists of the whole text first. */
final class JsonShortcuts {
  private static final Pattern STEP = Pattern.compile("\\.([\\w:-]+)|\\[(\\d{1,9})]");
  private static final Pattern PATH = Pattern.compile("\\$(" + STEP + "){1,100}");

  /** Hive's parser refuses a string of twenty million characters. */
  private static final int MAX_BYTES = 10_000_000;

  /** A member's name, or else an element's position. */
  private static final class Step {
    final byte @Nullable [] name;
    final int position;

    Step(MatchResult step) {
      name = step.group(1) == null ? null : step.group(1).getBytes(UTF_8);
      position = name == null ? Integer.parseInt(step.group(2)) : 0;
    }
  }

  private JsonShortcuts() {}

  static Map<Class<?>, Shortcuts.Rule> rules() {
    return Map.of(
        UDFJson.class,
        (call, _) -> path(call),
        GenericUDTFJSONTuple.class,
        (call, _) -> tuple(call));
  }

  private static @Nullable Shortcut path(Site call) {
    if (!call.isString(0)
        || !(call.constant(1) instanceof String path)
        || !PATH.matcher(path).matches()) {
      return null;
    }
    Step[] steps = STEP.matcher(path).results().map(Step::new).toArray(Step[]::new);
    JsonIndex index = new JsonIndex();
    Text result = new QuickText();
    return arguments -> {
      if (!(arguments[0].get() instanceof Text text) || text.getLength() > MAX_BYTES) {
        return null;
      }
      int start = 0;
      int end = text.getLength();
      for (Step step : steps) {
        if (!index.read(text.getBytes(), start, end, step.name != null)) {
          return null;
        }
        int member = step.name == null ? step.position : index.find(step.name);
        if (member < 0 || member >= index.size()) {
          return Shortcut.NULL;
        }
        start = index.start(member);
        end = index.end(member);
      }
      return scalar(text.getBytes(), start, end, result);
    };
  }

  private static @Nullable Shortcut tuple(Site call) {
    byte[][] names = new byte[call.count() - 1][];
    for (int i = 0; i < names.length; i++) {
      if (!(call.constant(i + 1) instanceof String name)
          || !CharMatcher.ascii().matchesAllOf(name)) {
        return null;
      }
      names[i] = name.getBytes(UTF_8);
    }
    JsonIndex index = new JsonIndex();
    Text[] texts = new Text[names.length];
    Arrays.setAll(texts, _ -> new QuickText());
    @Nullable Object[] row = new Object[names.length];
    return arguments -> {
      if (!(arguments[0].get() instanceof Text text)
          || text.getLength() > MAX_BYTES
          || !index.read(text.getBytes(), 0, text.getLength(), true)) {
        return null;
      }
      for (int i = 0; i < names.length; i++) {
        int member = index.find(names[i]);
        Object value =
            member < 0
                ? Shortcut.NULL
                : scalar(text.getBytes(), index.start(member), index.end(member), texts[i]);
        if (value == null) {
          return null;
        }
        row[i] = Shortcut.NULL.equals(value) ? null : value;
      }
      return row;
    };
  }

  /** Leaves objects, arrays and escapes to Hive, which spells them anew. */
  private static @Nullable Object scalar(byte[] json, int start, int end, Text result) {
    return switch (json[start]) {
      case '{', '[' -> null;
      case 'n' -> Shortcut.NULL;
      case 't', 'f' -> Shortcuts.part(json, start, end, result);
      case '"' ->
          has(json, start, end, '\\', '\\')
              ? null
              : Shortcuts.part(json, start + 1, end - 1, result);
      default -> {
        if (has(json, start, end, '.', 'e') || has(json, start, end, 'E', 'E')) {
          QuickText.set(
              result, Double.valueOf(new String(json, start, end - start, UTF_8)).toString());
          yield result;
        }
        boolean minusZero = json[start] == '-' && json[start + 1] == '0';
        yield Shortcuts.part(json, minusZero ? start + 1 : start, end, result);
      }
    };
  }

  private static boolean has(byte[] json, int start, int end, char one, char other) {
    return ByteSearch.indexOfEither(json, start, end, (byte) one, (byte) other) < end;
  }
}
