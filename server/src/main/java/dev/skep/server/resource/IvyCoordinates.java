package dev.skep.server.resource;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an {@code ivy://group:name:version?option=value&...} URI asks for.
 *
 * @param excluded each as {@code group:name}, where a part may be {@code *}
 */
record IvyCoordinates(
    String group,
    String name,
    String version,
    @Nullable String classifier,
    boolean transitive,
    List<String> excluded) {
  private static final String PART = "[\\w.+*-]+";

  static IvyCoordinates parse(String uri) throws IOException {
    String[] halves = uri.replaceFirst("^ivy://", "").split("\\?", 2);
    if (!halves[0].matches(PART + ":" + PART + ":" + PART) || halves[0].contains("..")) {
      throw new IOException("expected ivy://group:name:version");
    }
    String classifier = null;
    boolean transitive = true;
    List<String> excluded = new ArrayList<>();
    for (String option : halves.length == 1 ? new String[0] : halves[1].split("&")) {
      String value = option.substring(option.indexOf('=') + 1);
      if (option.matches("(?i)transitive=(true|false)")) {
        transitive = Boolean.parseBoolean(value);
      } else if (option.matches("classifier=" + PART)) {
        classifier = value;
      } else if (option.matches("exclude=%1$s:%1$s(,%1$s:%1$s)*".formatted(PART))) {
        excluded.addAll(List.of(value.split(",")));
      } else {
        throw new IOException(
            "its option %s is none of transitive=false, exclude=group:name,... and classifier=name"
                .formatted(option));
      }
    }
    String[] parts = halves[0].split(":");
    return new IvyCoordinates(parts[0], parts[1], parts[2], classifier, transitive, excluded);
  }
}
