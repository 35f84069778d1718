package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.skep.jdbc.wire.DriverRequest;
import java.net.URLDecoder;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.AvaticaUtils;
import org.jspecify.annotations.Nullable;

/** A connection's URL and properties, checked. */
final class ConnectionOptions {
  static final String URL_PREFIX = "jdbc:skep:";
  static final List<String> NAMES =
      List.of(
          "user",
          "password",
          "principal",
          "jwt",
          "proxyUser",
          "ssl",
          "trustStore",
          "trustStorePassword",
          "verifyHost",
          "connectTimeout");
  private static final int DEFAULT_PORT = 8765;
  private static final int DEFAULT_CONNECT_SECONDS = 30;
  private static final Pattern FORM =
      Pattern.compile(
          "jdbc:skep://(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(\\d{1,5}))?(?:/([^/?;]*))?(?:[?;](.*))?");

  final String host;
  final int port;
  final String database;
  private final Map<String, String> values = new LinkedHashMap<>();

  /** What the URL says wins over the properties. */
  ConnectionOptions(String url, Properties properties) throws SQLException {
    Matcher parts = FORM.matcher(url);
    if (!parts.matches()) {
      throw bad("A Skep URL has the form jdbc:skep://HOST:PORT/DATABASE?name=value&name=value");
    }
    host = parts.group(1);
    port = parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
    if (port > 65535) {
      throw bad("There is no port " + port);
    }
    database = decode(requireNonNullElse(parts.group(3), ""));
    // Tools pass properties of their own to every driver, so only the URL's names are checked.
    for (String name : properties.stringPropertyNames()) {
      values.put(name, properties.getProperty(name));
    }
    for (String pair : requireNonNullElse(parts.group(4), "").split("[&;]")) {
      if (!pair.isEmpty()) {
        putPair(pair);
      }
    }
    for (String flag : List.of("ssl", "verifyHost")) {
      if (!get(flag).matches("(?i)|true|false")) {
        throw bad("The property " + flag + " must be true or false");
      }
    }
    if (!verifiesHost() && get("trustStore").isEmpty()) {
      throw bad("The property verifyHost=false needs a trustStore with the server's certificate");
    }
    if (!get("jwt").strip().matches("[\\w.~+/=-]*")) {
      throw bad("The property jwt must be a token and nothing else");
    }
    if (!get("connectTimeout").matches("\\d{0,6}")) {
      throw bad("The property connectTimeout must be a number of seconds");
    }
    if (!usesTls() && !get("trustStore").isEmpty()) {
      throw bad("The property trustStore needs ssl=true");
    }
  }

  /** The property's value, or the empty string. */
  String get(String name) {
    return values.getOrDefault(name, "");
  }

  boolean usesTls() {
    return Boolean.parseBoolean(get("ssl"));
  }

  boolean verifiesHost() {
    return !get("verifyHost").equalsIgnoreCase("false");
  }

  int connectMillis() {
    if (!get("connectTimeout").isEmpty()) {
      return Integer.parseInt(get("connectTimeout")) * 1000;
    }
    int seconds = DriverManager.getLoginTimeout();
    return AvaticaUtils.toSaturatedInt(1000L * (seconds > 0 ? seconds : DEFAULT_CONNECT_SECONDS));
  }

  String address() {
    return host + ":" + port;
  }

  /** The URL without its properties, which may hold passwords. */
  String publicUrl() {
    return URL_PREFIX + "//" + address() + "/" + database + (usesTls() ? "?ssl=true" : "");
  }

  /** The values of the call that opens the session. */
  List<@Nullable Object> sessionValues() {
    List<@Nullable Object> session = new ArrayList<>();
    session.add(database);
    values.forEach(
        (name, value) -> {
          if (isForSession(name)) {
            session.add(name);
            session.add(value);
          }
        });
    return session;
  }

  private void putPair(String pair) throws SQLException {
    int equals = pair.indexOf('=');
    if (equals < 0) {
      throw bad("Each property in the URL has the form name=value; write & as %26 and ; as %3B");
    }
    String name = decode(pair.substring(0, equals));
    if (!NAMES.contains(name) && !isForSession(name)) {
      throw bad(
          "Unknown property "
              + name
              + " in the URL; known are "
              + String.join(", ", NAMES)
              + ", hiveconf:NAME and hivevar:NAME");
    }
    values.put(name, decode(pair.substring(equals + 1)));
  }

  private static boolean isForSession(String name) {
    return name.startsWith(DriverRequest.SETTING_PREFIX)
        || name.startsWith(DriverRequest.VARIABLE_PREFIX);
  }

  private static String decode(String text) throws SQLException {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw bad("The URL holds a % that starts no escape; write it as %25");
    }
  }

  private static SQLException bad(String message) {
    return Errors.of(Errors.BAD_URL, message);
  }
}
