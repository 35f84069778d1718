package dev.skep.engine.builtin;

import static dev.skep.engine.value.PlainValues.OTHER;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skep.engine.value.PlainValues;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of numbers with fixed widths, such as {@code yyyyMMdd}, on which Hive's two formatters
 * agree. Its text is a rearrangement of the usual one. For one thread.
 */
final class TimePattern {
  static final String USUAL = "yyyy-MM-dd HH:mm:ss";

  /** A longer run of one letter means something else. */
  private static final Pattern TOKEN =
      Pattern.compile("(yyyy(?!y)|MM(?!M)|dd(?!d)|HH(?!H)|mm(?!m)|ss(?!s))|[-/:._ ]|'T'(?!')");

  private static final int LITERAL = -1;

  private final byte[] pattern;

  /** For each byte, its position in the usual text. */
  private final int[] positions;

  private final byte[] usual = "0000-00-00 00:00:00".getBytes(US_ASCII);

  private TimePattern(byte[] pattern, int[] positions) {
    this.pattern = pattern;
    this.positions = positions;
  }

  static @Nullable TimePattern of(@Nullable String pattern) {
    if (pattern == null) {
      return null;
    }
    byte[] plain = pattern.replace("'", "").getBytes(US_ASCII);
    int[] positions = new int[plain.length];
    int next = 0;
    Matcher token = TOKEN.matcher(pattern);
    for (int at = 0; at < pattern.length(); at = token.end()) {
      if (!token.region(at, pattern.length()).lookingAt()) {
        return null;
      }
      if (token.group(1) instanceof String field) {
        for (int i = 0; i < field.length(); i++) {
          positions[next++] = USUAL.indexOf(field) + i;
        }
      } else {
        positions[next++] = LITERAL;
      }
    }
    return new TimePattern(plain, positions);
  }

  /** Whether it has a whole date, and no field twice or without the larger ones. */
  boolean canParse() {
    String fields =
        Arrays.stream(positions)
            .filter(at -> at != LITERAL)
            .sorted()
            .collect(
                StringBuilder::new,
                (text, at) -> text.append(USUAL.charAt(at)),
                StringBuilder::append)
            .toString();
    return fields.matches("yyyyMMdd(HH(mm(ss)?)?)?");
  }

  /** The seconds since 1970, with no zone; else {@code OTHER}. */
  long parse(Text text) {
    if (text.getLength() != pattern.length) {
      return OTHER;
    }
    byte[] bytes = text.getBytes();
    for (int i = 0; i < pattern.length; i++) {
      if (positions[i] != LITERAL) {
        usual[positions[i]] = bytes[i];
      } else if (bytes[i] != pattern[i]) {
        return OTHER;
      }
    }
    return PlainValues.epochSecond(usual, 0);
  }

  /** The year must have four digits. */
  Text format(long second, Text result) {
    LocalDateTime time = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
    put(0, time.getYear() / 100);
    put(2, time.getYear() % 100);
    put(5, time.getMonthValue());
    put(8, time.getDayOfMonth());
    put(11, time.getHour());
    put(14, time.getMinute());
    put(17, time.getSecond());
    byte[] bytes = pattern.clone();
    for (int i = 0; i < bytes.length; i++) {
      if (positions[i] != LITERAL) {
        bytes[i] = usual[positions[i]];
      }
    }
    return Shortcuts.part(bytes, 0, bytes.length, result);
  }

  private void put(int at, int twoDigits) {
    usual[at] = (byte) ('0' + twoDigits / 10);
    usual[at + 1] = (byte) ('0' + twoDigits % 10);
  }
}
