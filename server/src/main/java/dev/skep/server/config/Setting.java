package dev.skep.server.config;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A typed key of the server's configuration.
 *
 * @param parser throws {@link IllegalArgumentException} with what it expected
 */
public record Setting<T>(String name, String defaultText, Function<String, T> parser) {
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15})\\s*([a-z]*)");
  private static final Map<String, Long> MILLISECONDS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Map<String, Long> BYTES =
      Map.of("", 1L, "b", 1L, "kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30, "tb", 1L << 40);

  public static Setting<String> text(String name, String defaultText) {
    return new Setting<>(name, defaultText, text -> text);
  }

  /** Values separated by commas. */
  public static Setting<List<String>> list(String name, String defaultText) {
    return new Setting<>(
        name, defaultText, Splitter.on(',').trimResults().omitEmptyStrings()::splitToList);
  }

  public static Setting<Boolean> flag(String name, boolean byDefault) {
    return new Setting<>(
        name,
        String.valueOf(byDefault),
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true" -> true;
              case "false" -> false;
              default -> throw new IllegalArgumentException("expected true or false");
            });
  }

  public static Setting<Integer> integer(String name, int byDefault, int min, int max) {
    return new Setting<>(
        name,
        String.valueOf(byDefault),
        text -> {
          if (!text.matches("-?\\d{1,10}")
              || Long.parseLong(text) < min
              || Long.parseLong(text) > max) {
            throw new IllegalArgumentException(
                "expected a whole number from " + min + " to " + max);
          }
          return Integer.valueOf(text);
        });
  }

  /** A time such as {@code 500ms}, {@code 30s}, {@code 5m}, {@code 2h} or {@code 7d}. */
  public static Setting<Duration> duration(String name, String defaultText) {
    return new Setting<>(
        name,
        defaultText,
        text -> Duration.ofMillis(amount(text, MILLISECONDS, "a time such as 30s, 5m or 2h")));
  }

  /** A number of bytes such as {@code 64MB} or {@code 2GB}, in powers of 1024. */
  public static Setting<Long> size(String name, String defaultText) {
    return new Setting<>(
        name, defaultText, text -> amount(text, BYTES, "a size such as 64MB or 2GB"));
  }

  public static Setting<Optional<String>> optionalText(String name) {
    return text(name, "").optional();
  }

  public static Setting<Optional<Path>> optionalPath(String name) {
    return new Setting<>(name, "", text -> Path.of(text).toAbsolutePath()).optional();
  }

  /** This setting with no default: empty unless it is given a value. */
  public Setting<Optional<T>> optional() {
    return new Setting<>(
        name, "", text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text)));
  }

  private static long amount(String text, Map<String, Long> units, String expected) {
    Matcher matcher = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    Long unit = matcher.matches() ? units.get(matcher.group(2)) : null;
    if (unit == null || Long.parseLong(matcher.group(1)) > Long.MAX_VALUE / unit) {
      throw new IllegalArgumentException("expected " + expected);
    }
    return Long.parseLong(matcher.group(1)) * unit;
  }
}
