package dev.skep.engine.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.value.ByteSearch;
import dev.skep.engine.value.QuickText;
import dev.skep.engine.value.Value;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** {@code parse_url} of an HTTP address whose host is a plain name. */
final class UrlShortcut implements Shortcut {
  private static final byte[] HTTP = "http://".getBytes(UTF_8);
  private static final byte[] HTTPS = "https://".getBytes(UTF_8);
  private static final int MAX_PORT_DIGITS = 5;

  /** Hive makes a regular expression of the key, so only these mean themselves. */
  private static final Pattern PLAIN_KEY = Pattern.compile("[\\w-]+");

  private enum Part {
    PROTOCOL,
    AUTHORITY,
    HOST,
    FILE,
    PATH,
    QUERY,
    REF
  }

  private final Part part;

  /** With its equals sign. */
  private final byte @Nullable [] key;

  private final Text result = new QuickText();

  private UrlShortcut(Part part, byte @Nullable [] key) {
    this.part = part;
    this.key = key;
  }

  static @Nullable Shortcut of(Site call) {
    Part part =
        Arrays.stream(Part.values())
            .filter(each -> each.name().equals(call.constant(1)))
            .findAny()
            .orElse(null);
    if (part == null || !call.isString(0)) {
      return null;
    }
    if (call.count() == 2) {
      return new UrlShortcut(part, null);
    }
    return part == Part.QUERY
            && call.constant(2) instanceof String key
            && PLAIN_KEY.matcher(key).matches()
        ? new UrlShortcut(part, (key + "=").getBytes(UTF_8))
        : null;
  }

  @Override
  public @Nullable Object apply(Value[] arguments) {
    if (!(arguments[0].get() instanceof Text text)) {
      return null;
    }
    byte[] url = text.getBytes();
    int end = text.getLength();
    int host =
        startsWith(url, 0, end, HTTPS)
            ? HTTPS.length
            : startsWith(url, 0, end, HTTP) ? HTTP.length : 0;
    // Hive's class trims the text.
    if (host == 0 || (url[end - 1] & 0xFF) <= ' ') {
      return null;
    }
    int port = host;
    while (port < end && isOfName(url[port])) {
      port++;
    }
    int path = port;
    if (port < end && url[port] == ':') {
      do {
        path++;
      } while (path < end
          && path - port <= MAX_PORT_DIGITS
          && url[path] >= '0'
          && url[path] <= '9');
    }
    if (port == host || (path < end && url[path] != '/' && url[path] != '?' && url[path] != '#')) {
      return null;
    }
    int ref = indexOf(url, path, end, '#');
    int query = indexOf(url, path, ref, '?');
    return switch (part) {
      case PROTOCOL -> Shortcuts.part(url, 0, host - "://".length(), result);
      case AUTHORITY -> Shortcuts.part(url, host, path, result);
      case HOST -> Shortcuts.part(url, host, port, result);
      case FILE -> Shortcuts.part(url, path, ref, result);
      case PATH -> Shortcuts.part(url, path, query, result);
      case QUERY -> query == ref ? NULL : parameter(url, query + 1, ref);
      case REF -> ref == end ? NULL : Shortcuts.part(url, ref + 1, end, result);
    };
  }

  private Object parameter(byte[] url, int start, int end) {
    if (key == null) {
      return Shortcuts.part(url, start, end, result);
    }
    for (int at = start; at < end; ) {
      int next = indexOf(url, at, end, '&');
      if (startsWith(url, at, next, key)) {
        return Shortcuts.part(url, at + key.length, next, result);
      }
      at = next + 1;
    }
    return NULL;
  }

  private static boolean isOfName(byte next) {
    return (next >= 'a' && next <= 'z')
        || (next >= '0' && next <= '9')
        || next == '.'
        || next == '-'
        || next == '_'
        || (next >= 'A' && next <= 'Z');
  }

  private static boolean startsWith(byte[] url, int start, int end, byte[] prefix) {
    return end - start >= prefix.length
        && Arrays.equals(url, start, start + prefix.length, prefix, 0, prefix.length);
  }

  private static int indexOf(byte[] url, int start, int end, char wanted) {
    return ByteSearch.indexOfEither(url, start, end, (byte) wanted, (byte) wanted);
  }
}
