package dev.skep.server.config;

import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads settings from a file, the environment and the command line, and checks every one. */
public final class SettingsLoader {
  private static final String PREFIX = "SKEP_";

  /** Variables of the launcher and the shell, which share the prefix. */
  private static final Set<String> NOT_SETTINGS =
      Set.of(
          "SKEP_HOME",
          "SKEP_ROOT",
          "SKEP_CONF",
          "SKEP_JAVA_OPTS",
          "SKEP_SKIP_BUILD",
          "SKEP_CACHE",
          "SKEP_URL",
          "SKEP_USER",
          "SKEP_PASSWORD");

  private static final Pattern OF_SERVICE =
      Pattern.compile("(.+?)_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT(_\\d+_(TCP|UDP|SCTP)(_.+)?)?)");

  private final Map<String, Setting<?>> known = new TreeMap<>();
  private final List<String> families;

  /**
   * @param areas classes whose static {@link Setting} fields are the known keys
   * @param families prefixes under which any key is allowed
   */
  public SettingsLoader(List<Class<?>> areas, List<String> families) {
    this.families = families;
    for (Class<?> area : areas) {
      for (Field field : area.getDeclaredFields()) {
        if (field.getType() == Setting.class) {
          Setting<?> setting = constant(field);
          known.put(setting.name(), setting);
        }
      }
    }
  }

  public Set<String> names() {
    return known.keySet();
  }

  /** Later sources win. The file need not exist. */
  public Settings load(Path file, Map<String, String> environment, Map<String, String> overrides) {
    Map<String, String> given = new HashMap<>();
    Properties written = read(file);
    for (String key : written.stringPropertyNames()) {
      refuseSlips(key, written.getProperty(key).strip(), file);
      put(given, key, written.getProperty(key), file.toString());
    }
    environment.forEach(
        (variable, value) -> {
          if (variable.startsWith(PREFIX)
              && !NOT_SETTINGS.contains(variable)
              && !describesService(variable, environment)) {
            put(given, keyOf(variable), value, "the environment");
          }
        });
    overrides.forEach((key, value) -> put(given, key, value, "the command line"));
    Settings settings = new Settings(given);
    known.values().forEach(settings::get);
    return settings;
  }

  /**
   * Whether Kubernetes set it, for a Service whose name begins with skep. A pod's own {@code
   * SKEP_PORT} replaces that one, and is a number.
   */
  private static boolean describesService(String variable, Map<String, String> environment) {
    Matcher name = OF_SERVICE.matcher(variable);
    return name.matches()
        && environment.containsKey(name.group(1) + "_SERVICE_HOST")
        && (!name.group(2).equals("PORT")
            || environment.getOrDefault(variable, "").contains("://"));
  }

  /** A properties file would keep each of these as part of the value, unnoticed in a path. */
  private static void refuseSlips(String key, String value, Path file) {
    String slip;
    if ((key + value).contains("\u00A0")) {
      slip = "a no-break space; type a plain one";
    } else if (key.contains("password")) {
      return;
    } else if (value.matches("\"[^\"]*\"|'[^']*'")) {
      slip = "quotes around its value; leave them out";
    } else if (value.matches(".*\\s#\\s.*")) {
      slip = "a comment after its value; give that a line of its own";
    } else {
      return;
    }
    throw new StartupException("The setting " + key + " in " + file + " has " + slip);
  }

  private void put(Map<String, String> given, String key, String value, String source) {
    if (!known.containsKey(key) && families.stream().noneMatch(key::startsWith)) {
      throw new StartupException(
          "Unknown setting " + key + " in " + source + "; docs/settings.md lists them all");
    }
    given.put(key, value.strip());
  }

  private String keyOf(String variable) {
    String bare = variable.substring(PREFIX.length());
    for (String name : known.keySet()) {
      if (name.replaceAll("[.-]", "_").equalsIgnoreCase(bare)) {
        return name;
      }
    }
    String dotted = bare.toLowerCase(Locale.ROOT).replace('_', '.');
    return families.stream().anyMatch(dotted::startsWith) ? dotted : variable;
  }

  private static Properties read(Path file) {
    Properties properties = new Properties();
    try {
      if (Files.exists(file)) {
        properties.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new StartupException("Cannot read " + file + " as UTF-8 properties: " + e, e);
    }
    return properties;
  }

  private static Setting<?> constant(Field field) {
    try {
      field.setAccessible(true);
      return (Setting<?>) field.get(null);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
