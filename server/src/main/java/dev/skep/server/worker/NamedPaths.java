package dev.skep.server.worker;

import dev.skep.protocol.SessionView;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.SplitPage;
import dev.skep.protocol.wire.Message.Work;
import dev.skep.storage.Uris;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The local paths that a statement may be about to use, so that it gets a worker that reaches them.
 */
final class NamedPaths {
  private static final Pattern PATH =
      Pattern.compile(
          "(?<=^|[\\s'\"=,(]|file:|file://)/[^\\s'\",:()/\\x00][^\\s'\",:()\\x00]{0,1000}");
  private static final int MAX_PATHS = 32;

  private NamedPaths() {}

  static String sqlOf(Work work) {
    return switch (work) {
      case Work.Execute(String sql) -> sql;
      case Work.Describe(String sql) -> sql;
      case Work.Inspect _, Work.Survey _, Work.ListBuiltins _, Work.ListDefaults _ -> "";
    };
  }

  /** What looks like a path in a statement or in its session's settings and macros. */
  static List<Path> in(Work work, SessionView session) {
    List<Path> paths = new ArrayList<>(in(sqlOf(work)));
    session.settings().values().forEach(value -> paths.addAll(in(value)));
    session.macros().values().forEach(macro -> paths.addAll(in(macro)));
    return paths;
  }

  static List<Path> in(String text) {
    if (text.indexOf('/') < 0) {
      return List.of();
    }
    return PATH.matcher(text)
        .results()
        .limit(MAX_PATHS)
        .flatMap(match -> local(match.group()))
        .toList();
  }

  /** The folders in the answer to a worker's request. */
  static List<Path> inAnswer(@Nullable Object answer) {
    Stream<String> locations =
        switch (answer) {
          case String location -> Stream.of(location);
          case SplitPage page ->
              page.splits().stream()
                  .filter(split -> split.layout().origin() == Split.Origin.FOUND)
                  .map(split -> Uris.parent(split.location()))
                  .distinct();
          case null, default -> Stream.of();
        };
    return locations.flatMap(NamedPaths::local).toList();
  }

  private static Stream<Path> local(String location) {
    try {
      if (location.startsWith("file:")) {
        return Stream.of(Path.of(pathOf(location)));
      }
      return location.startsWith("/") ? Stream.of(Path.of(location)) : Stream.of();
    } catch (InvalidPathException e) {
      return Stream.of();
    }
  }

  /** Hadoop's URIs are not always escaped. */
  private static String pathOf(String uri) {
    try {
      return Objects.requireNonNullElse(new URI(uri).getPath(), "/");
    } catch (URISyntaxException e) {
      return uri.substring("file:".length());
    }
  }
}
