package dev.skep.server.worker;

import dev.skep.protocol.SessionView;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.SplitPage;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.Uris;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The local paths that a statement may be about to use, so that it gets a worker that reaches them.
 */
final class NamedPaths {
  private NamedPaths() {}

  /** In the values of its settings. */
  static List<Path> in(SessionView session) {
    return session.settings().values().stream().flatMap(value -> in(value).stream()).toList();
  }

  /** In an error's message. */
  static List<Path> in(String text) {
    return Uris.pathsIn(text).flatMap(NamedPaths::local).toList();
  }

  /** In a worker's request, or in the answer. */
  static List<Path> in(Request<?> request, @Nullable Object answer) {
    Stream<String> locations =
        switch (answer) {
          case String location -> Stream.of(location);
          case SplitPage page ->
              page.splits().stream()
                  .filter(split -> split.layout().origin() == Split.Origin.FOUND)
                  .map(split -> Uris.parent(split.location()))
                  .distinct();
          case null, default ->
              request instanceof Request.Reach(List<String> paths) ? paths.stream() : Stream.of();
        };
    return locations.flatMap(NamedPaths::local).toList();
  }

  private static Stream<Path> local(String location) {
    try {
      return Stream.ofNullable(Uris.localPath(location));
    } catch (InvalidPathException _) {
      return Stream.of();
    }
  }
}
